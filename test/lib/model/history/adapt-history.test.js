const assert = require('node:assert/strict');
const { afterCalls, ask, modelOf, useServers } = require('#support/model-helpers');

const call = { type: 'tool-call', toolCallId: 'call_0', toolName: 'clock', input: {} };
const reasoned = afterCalls([{ type: 'reasoning', text: 'Hm.' }, call]);

const SERVERS = {
  'refuses reasoning, as Groq does': [
    reasoned,
    (sent) => 'reasoning_content' in sent && { status: 400, error: "property 'reasoning_content' is unsupported" },
  ],
  'refuses reasoning, as Mistral does': [
    reasoned,
    (sent) =>
      'reasoning_content' in sent && {
        status: 422,
        raw: '{"message":{"detail":[{"type":"extra_forbidden","loc":["body","messages",2,"reasoning_content"],"msg":"Extra inputs are not permitted"}]}}',
      },
  ],
  'demands reasoning, as DeepSeek does': [
    afterCalls([call]),
    (sent) => !sent.reasoning_content && { status: 400, error: 'The `reasoning_content` must be passed back.' },
  ],
  'demands a signature, as Gemini does': [
    reasoned,
    (sent) => !sent.tool_calls[0].extra_content && { status: 400, error: 'Call is missing a thought_signature' },
  ],
  'demands ids of nine characters, as Mistral does': [
    reasoned,
    ({ tool_calls: [{ id }] }) =>
      !/^[a-z0-9]{9}$/i.test(id) && { status: 400, error: `Tool call id was ${id} but must be a-z, A-Z, 0-9` },
  ],
};

describe('a history', () => {
  const start = useServers();

  for (const [habit, [messages, objection]] of Object.entries(SERVERS)) {
    it(`works on a server that ${habit}, which is asked twice only once`, async () => {
      const server = await start({ script: ({ body }) => objection(body.messages[2]) || 'Noon.' });
      const model = modelOf({ baseUrl: server.url });
      assert.equal((await ask(model, { messages })).text, 'Noon.');
      assert.equal((await ask(model, { messages })).text, 'Noon.');
      assert.equal(server.requests.length, 3);
    });
  }

  it('keeps its reasoning for a server that does not object', async () => {
    const server = await start();
    await ask(modelOf({ baseUrl: server.url }), { messages: reasoned });
    assert.equal(server.requests[0].body.messages[2].reasoning_content, 'Hm.');
  });

  it('with a bad signature goes without it, and the next keeps its own', async () => {
    const signatureIn = ({ messages }) => messages[1].toolCalls[0].signature;
    const refusal = { status: 400, error: 'Invalid `signature` in `thinking` block' };
    const server = await start({ script: (request) => (signatureIn(request) === 'bad' ? refusal : 'Noon.') });
    const model = modelOf({ provider: 'anthropic', baseUrl: server.url });
    for (const signature of ['bad', 'good']) {
      const thinking = { type: 'reasoning', text: 'Hm.', providerOptions: { anthropic: { signature } } };
      await ask(model, { messages: afterCalls([thinking, call]) });
    }
    assert.deepEqual(server.requests.map(signatureIn), ['bad', undefined, 'good']);
  });

  it('that is refused in every form ends in the error', async () => {
    const server = await start({ script: () => ({ status: 400, error: 'reasoning_content is wrong' }) });
    await assert.rejects(ask(modelOf({ baseUrl: server.url }), { messages: reasoned }), { kind: 'refused' });
    assert.equal(server.requests.length, 2);
  });
});
