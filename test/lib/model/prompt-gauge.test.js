const assert = require('node:assert/strict');
const { ask, modelOf, useServers } = require('#support/model-helpers');

const PROSE = 'The pump in the north hall was serviced on a Monday. '.repeat(500);

describe('the size of a prompt', () => {
  const start = useServers();
  const counting = (input, cached) => start({ script: () => ({ text: 'ok', usage: { input, cached, output: 1 } }) });

  it('is the prompt limit while the context size is unknown', () => {
    const model = modelOf({ baseUrl: 'http://127.0.0.1:1' });
    assert.equal(model.promptChars, 400_000);
    assert.match(model.limitRemedy, /maxPromptChars/);
  });

  it("leaves room for the reply, and follows the server's count", async () => {
    const server = await counting(2000);
    const model = modelOf({ baseUrl: server.url, contextTokens: 5000, maxOutputTokens: 1000 });
    assert.equal(model.promptChars, 12_000);
    assert.match(model.limitRemedy, /contextTokens/);
    await ask(model, { system: '泵'.repeat(1998) });
    assert.equal(model.promptChars, 3600);
  });

  it('shrinks when one that should have fitted was refused', async () => {
    const server = await start({ script: () => ({ status: 413 }) });
    const model = modelOf({ baseUrl: server.url, contextTokens: 4000 });
    await assert.rejects(ask(model, { system: PROSE }));
    assert.equal(model.promptChars, 9000);
    await assert.rejects(ask(model, { system: PROSE.slice(0, 8000) }));
    assert.ok(model.promptChars < 8000);
  });

  for (const tokens of [17, 3900, 4096]) {
    it(`is reported as cut when 5,500 words count as ${tokens} tokens`, async () => {
      const model = modelOf({ baseUrl: (await counting(tokens)).url, contextTokens: 16_000 });
      const { warnings } = await ask(model, { system: PROSE });
      assert.match(warnings.join(), /cut the prompt.*context size.*"ollama"/);
      assert.equal(model.promptChars, 36_000);
    });
  }

  it('is not reported as cut when it was cached, or is mostly padding', async () => {
    const cached = modelOf({ provider: 'anthropic', baseUrl: (await counting(6000, 5990)).url });
    assert.deepEqual((await ask(cached, { system: PROSE })).warnings, []);
    const padded = modelOf({ baseUrl: (await counting(400)).url });
    assert.deepEqual((await ask(padded, { system: `cell${' '.repeat(200)}`.repeat(100) })).warnings, []);
  });
});
