const assert = require('node:assert/strict');
const { AgentRig } = require('#harness/agent-rig');
const { lean } = require('#harness/lean-node-red');
const { ENGINE } = require('#harness/storage');
const { assertError, useRig } = require('#support/use-rig');

(ENGINE === 'sqlite' ? describe : describe.skip)('two Node-REDs on one SQLite file', () => {
  let first, second;
  useRig((started) => (first = started));
  before(async () => (second = await AgentRig.start(lean())));
  after(() => second.dispose());

  it('refuses the second with the cause, and lets it take over once the first is killed', async () => {
    await first.reset();
    await first.say('One');
    second.storage = first.storage;
    second.server.script(() => 'ok');
    await second.deploy();
    assertError(await second.send('Refused'), 'storage-error', /in use by another Node-RED/);
    assert.deepEqual(second.server.requests, []);
    await first.say('Two');

    await first.nodeRed.kill();
    await second.say('Three');
    assert.deepEqual(second.heard, ['One', 'ok', 'Two', 'ok', 'Three']);

    await first.nodeRed.restart();
    assertError(await first.send('Refused'), 'storage-error', /in use by another Node-RED/);
  });
});
