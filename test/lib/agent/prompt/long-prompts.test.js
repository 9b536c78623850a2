const assert = require('node:assert/strict');
const { tool } = require('#harness/http-flows');
const { assertError, callsTools, useAgent } = require('#support/use-rig');

describe('a prompt that is too long', () => {
  let rig;
  useAgent((started) => (rig = started));

  it('leaves the history that was cut for recall and search to find', async () => {
    const agent = { recallEnabled: true, memoryBudget: 500, systemInstruction: 'Be brief. '.repeat(200) };
    await rig.reset({ agent, model: { maxPromptChars: 6000 } });
    for (const text of ['My locker code is zebra', 'A paste. '.repeat(500)]) await rig.say(text);
    rig.server.script(callsTools({ name: 'memory_search', input: { query: 'locker' } }));
    assert.match((await rig.say('What is my locker code?')).payload, /zebra/);
    assert.match(rig.prompt.system, /<recalled>[^]*zebra/);
    assert.ok(!rig.heard.includes('My locker code is zebra'));
  });

  it('for the server does not break the session', async () => {
    await rig.reset({
      agent: { tools: ['dump'] },
      nodes: [tool('dump', {}, 'msg.payload = "x".repeat(40000); return msg;')],
    });
    rig.server.script(({ body, lastUser }) => {
      if (JSON.stringify(body).length > 24_000) return { status: 400, error: 'The context length is exceeded' };
      return lastUser === 'Dump' ? { toolCalls: [{ name: 'dump', input: {} }] } : 'ok';
    });
    assertError(await rig.send('Dump'), 'model-error', /Lower the prompt limit/);
    for (const text of ['one', 'two']) await rig.say(text);
    assert.deepEqual(rig.heard, ['one', 'ok', 'two']);
    const warnings = await rig.act('events.list', { method: 'agent.warning' });
    assert.match(warnings[0].content.message, /older history was left out/);
  });
});
