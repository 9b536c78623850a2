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
    rig.server.script(({ body, last }) => {
      if (JSON.stringify(body).length > 24_000) return { status: 400, error: 'The context length is exceeded' };
      return last.text === 'Dump' ? { toolCalls: [{ name: 'dump', input: {} }] } : 'ok';
    });
    assert.match((await rig.say('Dump')).agent.warnings.join(), /part of it was left out/);
    assert.match(rig.heard.at(-1), /^x+\n\[cut: /);
    assertError(
      await rig.send('y'.repeat(30_000)),
      'model-error',
      /context length is exceeded.*Lower the prompt limit/,
    );
    assert.match((await rig.say('one')).agent.warnings.join(), /older history was left out|the end of a tool's result/);
    await rig.say('two');
    assert.deepEqual(rig.heard.slice(-3), ['one', 'ok', 'two']);
  });
});
