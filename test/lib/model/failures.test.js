const assert = require('node:assert/strict');
const { startModelServer } = require('#harness/model-server');
const { storedText } = require('#support/stored-text');
const { assertError, useAgent } = require('#support/use-rig');

describe('failures of the model', () => {
  let rig;
  useAgent((started) => (rig = started));

  for (const provider of ['openai', 'openai-compatible']) {
    for (const stream of [false, true]) {
      it(`name a wrong key without repeating it (${provider}${stream ? ', streamed' : ''})`, async () => {
        const guarded = await startModelServer({ apiKey: 'right' });
        try {
          await rig.reset({ model: { provider, baseUrl: guarded.url }, apiKey: 'hunter-two', agent: { stream } });
          const reply = await rig.send('Hi');
          assertError(reply, 'model-error', /401.*Check the API key/);
          const everything = JSON.stringify(reply) + rig.nodeRed.log() + (await storedText(rig.storage));
          assert.doesNotMatch(everything, /hunter-two/);
        } finally {
          await guarded.close();
        }
      });
    }
  }

  it('name an unreachable server', async () => {
    const gone = await startModelServer();
    await gone.close();
    await rig.reset({ model: { baseUrl: gone.url } });
    const clock = await rig.startClock();
    assertError(
      await clock.during(rig.send('Hi')),
      'model-error',
      /cannot be reached.*ECONNREFUSED.*Check the base URL/,
    );
  });

  it('are recorded, and leave history as it was', async () => {
    await rig.reset();
    await rig.act('messages.add', [
      { role: 'user', text: 'a' },
      { role: 'assistant', text: 'b' },
    ]);
    const faults = [
      [{ raw: '<html>' }, 'model-error', /broken answer/],
      [{ text: '' }, 'model-error', /empty answer/],
      [{ text: '<think>so', finish: 'length' }, 'model-error', /token limit/],
      [{ status: 404, error: 'no such model' }, 'model-error', /no such model.*model name/],
      [{ status: 400, error: 'gemma does not support tools' }, 'model-error', /switch off memory tools/],
    ];
    for (const [answer, code, pattern] of faults) {
      rig.server.script(() => answer);
      assertError(await rig.send('lost'), code, pattern);
    }
    await rig.deploy({ agent: { timeout: '0.5' } });
    rig.server.script(() => ({ hang: true }));
    assertError(await rig.send('lost'), 'timeout', /within 0.5 s/);
    await rig.deploy();
    rig.server.script(() => 'ok');
    await rig.say('c');
    assert.deepEqual(rig.heard, ['a', 'b', 'c']);
    const errors = await rig.act('events.list', { method: 'agent.error' });
    assert.deepEqual(
      errors.map(({ content }) => content.code),
      [...faults.map(([, code]) => code), 'timeout'],
    );
  });

  it('are tried again when the server says that they may pass', async () => {
    await rig.reset();
    rig.server.script(() => (rig.server.requests.length < 3 ? { status: 429, headers: { 'retry-after': '0' } } : 'ok'));
    assert.equal((await rig.say('Hi')).payload, 'ok');
  });
});
