const assert = require('node:assert/strict');
const { eventually } = require('#harness/eventually');
const { assertError, gate, useRig } = require('#support/use-rig');

const env = {
  NODE_OPTIONS: `--require ${JSON.stringify(require.resolve('./fast-forward'))}`,
  FAST_FORWARD_MS: '310000',
};

describe('a model that is silent for 310 s', () => {
  let rig;
  useRig((started) => (rig = started), { env });

  async function replyAfterSilence(agent) {
    await rig.reset({ agent });
    const held = gate();
    rig.server.script(() => held);
    const reply = rig.send('Hi');
    await rig.server.waitFor(() => true);
    const leaps = () => rig.nodeRed.log().split('The clock has leapt.').length;
    const earlier = leaps();
    process.kill(rig.nodeRed.pid, 'SIGALRM');
    await eventually(() => assert.ok(leaps() > earlier));
    held.open('At last');
    return reply;
  }

  for (const stream of [false, true]) {
    it(`is waited for when the timeout is 600${stream ? ', streamed' : ''}`, async () => {
      const { payload, error } = await replyAfterSilence({ timeout: 600, stream });
      assert.deepEqual([payload, error, rig.server.requests.length], ['At last', undefined, 1]);
    });
  }

  it('is given up when the timeout is 305', async () => {
    assertError(await replyAfterSilence({ timeout: 305 }), 'timeout', /within 305 s/);
  });
});
