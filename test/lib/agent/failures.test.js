const assert = require('node:assert/strict');
const { eventually } = require('#harness/eventually');
const { assertError, useAgent } = require('#support/use-rig');

describe('failures', () => {
  let rig;
  useAgent((started) => (rig = started));

  it('of the input reach neither the model nor the store', async () => {
    await rig.reset();
    for (const payload of [undefined, null, '', ' \n']) assertError(await rig.send(payload), 'invalid-input');
    for (const userId of [{}, [1], true, 2 ** 60])
      assertError(await rig.send('Hi', { userId }), 'invalid-input', /msg\.userId/);
    assert.deepEqual([rig.server.requests, await rig.act('events.list')], [[], []]);
  });

  it('of the configuration show at deploy and on each message', async () => {
    for (const [changes, pattern] of [
      [{ agent: { model: '' } }, /"model" must name/],
      [{ agent: { contextSize: 'many' } }, /"contextSize" must be a whole number/],
      [{ agent: { context: 'all' } }, /one of lastn, full, summary, none/],
      [{ agent: { outputSchema: '{"type": "thing"}' } }, /not a valid JSON Schema/],
      [{ agent: { userMessage: '(', userMessageType: 'jsonata' } }, /not a valid expression/],
      [{ agent: { configVersion: 3 } }, /newer release/],
      [{ model: { baseUrl: 'localhost:11434' } }, /must start with http/],
      [{ model: { provider: 'openai', baseUrl: '' } }, /needs an API key/],
      [{ model: { extraBody: '{a: 1}' } }, /"extraBody" is not valid JSON/],
      [{ memory: { facts: '' } }, /name is blank/],
      [{ memory: { events: 'x"; drop' } }, /Start the name with a letter/],
      [{ memory: { facts: 'one', events: 'One' } }, /cannot both use/],
    ]) {
      await rig.reset(changes);
      await eventually(() => assert.match(rig.nodeRed.log(), pattern));
      assertError(await rig.send('Hi'), 'invalid-config', pattern);
      assertError(await rig.post('/memory', { action: 'facts.list' }), 'invalid-config', pattern);
    }
  });

  it('of a deploy during a turn reach Catch as "interrupted"', async () => {
    await rig.reset();
    rig.server.script(() => ({ hang: true }));
    const reply = rig.send('Hi');
    await rig.server.waitFor(() => true);
    await rig.deploy();
    assertError(await reply, 'interrupted', /redeployed/);
  });
});
