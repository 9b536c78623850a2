const assert = require('node:assert/strict');
const { afterCalls, ask, events, modelOf, PROVIDERS, useServers } = require('#support/model-helpers');

const tools = [{ name: 'clock', description: 'The time', schema: { type: 'object', properties: {} } }];
const closed = {
  type: 'object',
  properties: { on: { type: 'boolean' } },
  required: ['on'],
  additionalProperties: false,
};

describe('providers', () => {
  const start = useServers();
  let server;
  beforeEach(async () => (server = await start()));
  const connect = (provider, more) => modelOf({ provider, baseUrl: server.url, ...more });
  const sent = () => server.requests.at(-1).body;

  for (const provider of PROVIDERS) {
    for (const stream of [false, true]) {
      describe(`${provider}${stream ? ', streamed' : ''}`, () => {
        it('answers without its reasoning, and says why it stopped and what it used', async () => {
          const usage = { input: 30, output: 4, cached: 20 };
          server.script(() => ({ reasoning: 'Hm.', text: 'Grüß dich 😀', finish: 'length', usage }));
          const answer = await ask(connect(provider), { stream });
          assert.equal(answer.text, 'Grüß dich 😀');
          assert.deepEqual(answer.pieces, stream ? ['Grüß ', 'dich ', '😀'] : []);
          assert.equal(answer.finishReason, 'length');
          assert.deepEqual(answer.usage, { inputTokens: 30, outputTokens: 4, totalTokens: 34 });
          assert.equal(answer.cachedTokens, provider === 'ollama' ? 0 : 20);
          assert.equal(server.requests[0].system, 'Be brief.');
        });

        it('calls a tool, in a history that every provider then takes', async () => {
          const call = { name: 'clock', input: { zone: 'UTC' }, id: 'functions.clock:0', signature: 'sealed' };
          server.script(() => ({ reasoning: 'Hm.', toolCalls: [call] }));
          const { parts, finishReason } = await ask(connect(provider), { stream, tools });
          assert.equal(finishReason, 'tool-calls');
          server.script(() => 'Noon.');
          for (const next of PROVIDERS) {
            const messages = [...afterCalls(parts), { role: 'assistant', content: 'Noon.' }, ...afterCalls(parts)];
            await ask(connect(next), { tools, messages });
            const [replayed] = server.requests.at(-1).messages[1].toolCalls;
            assert.deepEqual(replayed.input, { zone: 'UTC' });
            assert.equal(replayed.signature, next === provider && next !== 'ollama' ? 'sealed' : undefined);
          }
          assert.deepEqual(server.rejections, []);
        });

        it('takes an error inside a 200 for an error', async () => {
          server.script(() => ({ raw: '{"error":{"message":"Upstream is down","code":503}}' }));
          await assert.rejects(ask(connect(provider), { stream }), { kind: 'overloaded', message: /Upstream is down/ });
        });

        if (provider !== 'ollama') {
          it('takes a filtered reply for an error', async () => {
            server.script(() => ({ text: 'Half of', finish: 'content_filter' }));
            await assert.rejects(ask(connect(provider), { stream }), { kind: 'refused', message: /content filter/ });
          });
        }
      });
    }

    it(`${provider} fails on a stream that is not whole, and does not repeat what was shown`, async () => {
      server.script(() => ({ text: 'a b c', endEarly: true }));
      await assert.rejects(ask(connect(provider), { stream: true }), { kind: 'bad-answer' });
      let breakOff;
      server.script(() => ({ text: 'a b c', breakAfter: 2 }));
      await assert.rejects(ask(connect(provider), { retries: true, onText: (piece) => (breakOff = piece) }), {
        kind: 'unreachable',
        brief: 'connection lost',
      });
      assert.equal(breakOff, 'b ');
      assert.equal(server.requests.length, 2);
    });

    it(`${provider} asks for a schema, and carries an image`, async () => {
      const image = { type: 'file', mediaType: 'image/png', data: Buffer.from('picture') };
      const messages = [{ role: 'user', content: [{ type: 'text', text: 'On?' }, image] }];
      await ask(connect(provider), { messages, format: { name: 'state', schema: closed } });
      assert.ok(server.requests[0].schemaName);
      assert.ok(JSON.stringify(sent()).includes(image.data.toString('base64')));
    });

    it(`${provider} lets an error of the caller's own pass untouched`, async () => {
      const bug = new TypeError('ours');
      const onText = () => {
        throw bug;
      };
      await assert.rejects(ask(connect(provider), { onText }), (error) => error === bug);
    });
  }

  for (const input of ['null', '', ' ', '[]']) {
    it(`reads the arguments "${input}" as none`, async () => {
      server.script(() => ({ toolCalls: [{ name: 'clock', input }] }));
      for (const stream of [false, true]) {
        assert.deepEqual((await ask(connect('openai-compatible'), { tools, stream })).parts.at(-1).input, {});
      }
    });
  }

  it('report an error that stands in place of a finish', async () => {
    const model = connect('openai-compatible');
    const failed = { finish_reason: 'error', error: { message: 'Provider gone', code: 502 } };
    server.script(() => ({ raw: JSON.stringify({ choices: [{ message: { content: 'Half' }, ...failed }] }) }));
    await assert.rejects(ask(model), { kind: 'overloaded', message: /Provider gone/ });
    server.script(() => events({ choices: [{ delta: { content: 'Half' } }] }, { choices: [failed] }));
    await assert.rejects(ask(model, { stream: true }), { kind: 'overloaded', message: /Provider gone/ });
    server.script(() => ({ raw: '{"choices":[{"message":{"content":"Half"},"finish_reason":"error"}]}' }));
    await assert.rejects(ask(model), { kind: 'bad-answer', message: /reason "error"/ });
    server.script(() => events({ type: 'error', error: { type: 'overloaded_error', message: 'Overloaded' } }));
    await assert.rejects(ask(connect('anthropic'), { stream: true }), { kind: 'overloaded' });
  });

  it("send OpenRouter's reasoning details back whole", async () => {
    const model = connect('openai-compatible');
    const block = { type: 'reasoning.text', index: 0 };
    const details = [
      { ...block, text: 'Let me see.', signature: 'sealed' },
      { type: 'reasoning.encrypted', index: 1, data: 'abc' },
    ];
    const calls = [{ index: 0, id: 'c1', function: { name: 'clock', arguments: '{}' } }];
    const fragments = [
      { ...block, text: 'Let ' },
      { ...block, text: 'me see.' },
      { ...block, signature: 'sealed' },
    ];
    const streamed = events(
      ...[...fragments, details[1]].map((detail) => ({ choices: [{ delta: { reasoning_details: [detail] } }] })),
      { choices: [{ delta: { tool_calls: calls }, finish_reason: 'tool_calls' }] },
    );
    const whole = {
      raw: JSON.stringify({ choices: [{ message: { reasoning_details: details, tool_calls: calls } }] }),
    };
    for (const reply of [streamed, whole]) {
      server.script(({ last }) => (last.role === 'tool' ? 'Noon.' : reply));
      const { parts } = await ask(model, { tools, stream: reply === streamed });
      await ask(model, { tools, messages: afterCalls(parts) });
      assert.deepEqual(sent().messages[2].reasoning_details, details);
    }
  });

  it('ask Ollama for the context size, and forbid it to cut the prompt', async () => {
    await ask(connect('ollama'), { tools: [{ ...tools[0], schema: { type: 'object', properties: { any: true } } }] });
    assert.deepEqual(sent().options, { num_ctx: 8192 });
    const extraBody = { think: false, options: { top_k: 5 } };
    const small = connect('ollama', { contextTokens: 512, maxOutputTokens: 9, extraBody });
    await ask(small);
    assert.deepEqual([sent().options, sent().think], [{ num_ctx: 512, num_predict: 9, top_k: 5 }, false]);
    await assert.rejects(ask(small, { system: 'word '.repeat(1000) }), { kind: 'overflow', message: /contextTokens/ });
  });

  it('mark the stable start for Anthropic to cache, if the layout has one', async () => {
    const messages = ['a', 'b', 'c'].map((content, index) => ({ role: index % 2 ? 'assistant' : 'user', content }));
    const marked = () =>
      [...sent().system, ...sent().messages.flatMap(({ content }) => content)]
        .filter((block) => block.cache_control)
        .map(({ text }) => text);
    await ask(connect('anthropic', { promptCache: true }), { messages, stableMessages: 2 });
    assert.deepEqual(marked(), ['Be brief.', 'b']);
    await ask(connect('anthropic'), { messages, stableMessages: 2 });
    assert.deepEqual(marked(), []);
  });

  it('do not have Anthropic enforce a schema with a free-form object, which it would leave empty', async () => {
    await ask(connect('anthropic'), { format: { name: 'any', schema: { type: 'object' } } });
    assert.equal(server.requests[0].schemaName, undefined);
  });

  it('join the pieces of a burst, and let other work run meanwhile', async () => {
    const text = 'x '.repeat(3000);
    server.script(() => text);
    for (const provider of ['openai-compatible', 'ollama']) {
      const pieces = [];
      let piecesBeforeOtherWork;
      const onText = (piece) => {
        if (pieces.push(piece) === 1) setImmediate(() => (piecesBeforeOtherWork = pieces.join('').length / 2));
      };
      await ask(connect(provider), { onText });
      assert.equal(pieces.join(''), text);
      assert.ok(pieces.length < 3000 && piecesBeforeOtherWork < 300);
    }
  });
});
