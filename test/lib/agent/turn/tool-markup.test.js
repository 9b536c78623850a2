const assert = require('node:assert/strict');
const { isToolMarkup, MarkupGuard } = require('#lib/agent/turn/tool-markup');
const { assertError, useAgent } = require('#support/use-rig');

const CALL = '{"name": "memory_read", "arguments": {}}';

describe('a tool call written as text', () => {
  let rig;
  useAgent((started) => (rig = started));

  it('is told from prose, quoted examples and other JSON', () => {
    const isMarkup = (text) => isToolMarkup(text, ['memory_read']);
    for (const text of [`Let me see. <tool_call>${CALL}</tool_call>`, `[TOOL_CALLS][${CALL}]`, CALL])
      assert.ok(isMarkup(text), text);
    for (const text of ['a < b', 'Qwen writes `<tool_call>` first.', '{"name": "Ada", "arguments": 2}'])
      assert.ok(!isMarkup(text), text);
  });

  it('is held back from a stream, while other text passes as it comes', () => {
    const streamed = (text) => {
      let passed = '';
      const guard = new MarkupGuard((piece) => (passed += piece));
      for (const letter of text) guard.push(letter);
      return passed;
    };
    assert.equal(streamed(`One moment. <tool_call>${CALL}`), 'One moment. ');
    assert.equal(streamed(CALL), '');
    assert.equal(streamed('If a <b then [x] and {"name": 1}.'), 'If a <b then [x] and {"name": 1}.');
  });

  it('is no reply at the last step', async () => {
    await rig.reset({ agent: { maxIterations: 2 } });
    rig.server.script(({ tools }) =>
      tools.length > 0 ? { toolCalls: [{ name: 'memory_read', input: {} }] } : `<tool_call>${CALL}</tool_call>`,
    );
    assertError(await rig.send('Hi'), 'max-iterations');
    assert.match(rig.prompt.system, /No tools can be used any more/);
  });

  it('leads to a real answer at an earlier step', async () => {
    await rig.reset();
    rig.server.script(({ tools }) => (tools.length > 0 ? CALL : 'Hello'));
    const { payload, agent } = await rig.say('Hi');
    assert.equal(payload, 'Hello');
    assert.match(agent.warnings[0], /tool call as text/);
  });
});
