const assert = require('node:assert/strict');
const { editorFixture } = require('../browser/editor-fixture');
const { KEY, RealAgent } = require('./support/real-agent');
const { LLAMA_CPP } = require('./support/routes');
const { STORY } = require('./support/turn-checks');
const { useRealServer } = require('./support/use-real-server');

describe('the panel with llama.cpp', () => {
  const real = useRealServer({
    server: 'llama.cpp',
    model: 'smollm2-135m',
    apiKey: KEY,
    contextTokens: 2048,
    template: 'tools',
  });
  const editor = editorFixture({});
  const agent = new RealAgent(LLAMA_CPP, real, () => editor.rig);

  it("shows the server's reply in the chat, and its token counts in the trace", async () => {
    await agent.reset();
    const panel = await editor.panel('Chat');
    await panel.chat(STORY);
    await panel.content.getByRole('button', { name: /^Trace.*tokens/ }).click();

    assert.equal(agent.calls.length, 1);
    const { choices, usage } = JSON.parse(agent.calls[0].answer);
    const text = choices[0].message.content;
    assert.match(text, /\w/);
    assert.deepEqual(await panel.bubbles(), [STORY, text.trim()]);
    await panel.content
      .locator('.am-trace')
      .getByText(new RegExp(`\\b${usage.prompt_tokens} tokens in, ${usage.completion_tokens} out\\b`))
      .waitFor();
  });
});
