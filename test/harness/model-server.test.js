const assert = require('node:assert/strict');
const { createOpenAI } = require('@ai-sdk/openai');
const { createOpenAICompatible } = require('@ai-sdk/openai-compatible');
const { generateText, jsonSchema, stepCountIs, streamText } = require('ai');
const { startModelServer } = require('#harness/model-server');

describe('the scripted model server', () => {
  let server;
  beforeEach(async () => (server = await startModelServer({ apiKey: 'right' })));
  afterEach(() => server.close());

  const models = {
    chat: () =>
      createOpenAICompatible({ name: 'google', baseURL: server.url, apiKey: 'right', includeUsage: true })('m'),
    responses: () => createOpenAI({ baseURL: server.url, apiKey: 'right' })('m'),
  };
  const providerOptions = { openai: { store: false } };

  for (const [protocol, model] of Object.entries(models)) {
    for (const [mode, run] of Object.entries({ plain: generateText, streamed: streamText })) {
      it(`carries a tool call, its signature and the usage over ${mode} ${protocol}`, async () => {
        const call = { id: 'c1', name: 'lamp', input: { on: true }, signature: 'signed' };
        server.script(({ last }) =>
          last.role === 'tool'
            ? { text: 'It is on.', reasoning: 'Done then', usage: { input: 7, output: 3 } }
            : { text: 'One moment.', toolCalls: [call] },
        );
        const tools = { lamp: { inputSchema: jsonSchema({ type: 'object' }), execute: () => 'lit' } };
        const options = { system: 'Be brief', prompt: 'Lamp', tools, stopWhen: stepCountIs(2), providerOptions };
        const result = await run({ model: model(), ...options });

        assert.equal(await result.text, 'It is on.');
        assert.equal(await result.reasoningText, 'Done then');
        assert.equal((await result.totalUsage).totalTokens, 25);
        const request = await server.waitFor(({ last }) => last.role === 'tool');
        assert.deepEqual(request.messages, [
          { role: 'user', text: 'Lamp' },
          { role: 'assistant', text: 'One moment.', toolCalls: [call] },
          { role: 'tool', text: 'lit', toolCallId: 'c1' },
        ]);
        assert.deepEqual(
          [request.protocol, request.system, request.tools, request.lastUser, request.stream],
          [protocol, 'Be brief', ['lamp'], 'Lamp', mode === 'streamed'],
        );
      });

      it(`reports the token limit over ${mode} ${protocol}`, async () => {
        server.script(() => ({ text: 'Half', finish: 'length' }));
        assert.equal(await (await run({ model: model(), prompt: 'Hi' })).finishReason, 'length');
      });
    }
  }

  const user = { role: 'user', content: 'Hi' };
  const system = { role: 'system', content: 'Rules' };
  const post = (path, body, key = 'right') =>
    fetch(server.url + path, {
      method: 'POST',
      headers: { authorization: `Bearer ${key}` },
      body: JSON.stringify({ model: 'm', messages: [user], input: [user], ...body }),
    });

  for (const path of ['/chat/completions', '/responses']) {
    it(`breaks a stream of ${path} after the given pieces`, async () => {
      server.script(() => ({ text: 'alpha beta gamma', breakAfter: 2 }));
      let received = '';
      await assert.rejects(async () => {
        for await (const bytes of (await post(path, { stream: true })).body) received += Buffer.from(bytes);
      }, /terminated/);
      assert.match(received, /beta/);
      assert.doesNotMatch(received, /gamma/);
    });

    it(`ends a stream of ${path} with no finish`, async () => {
      server.script(() => ({ text: 'alpha beta', endEarly: true }));
      const received = await (await post(path, { stream: true })).text();
      assert.match(received, /beta/);
      assert.doesNotMatch(received, /"stop"|DONE|completed|\.done/);
    });
  }

  const closed = (properties) => ({
    type: 'object',
    properties,
    required: Object.keys(properties),
    additionalProperties: false,
  });
  const optional = { ...closed({ a: { type: 'string' } }), required: [] };
  const nestedOpen = closed({ list: { type: 'array', items: { type: 'object' } } });
  const chatCall = { role: 'assistant', tool_calls: [{ id: 'c', function: { name: 'lamp', arguments: '{}' } }] };
  const chatResult = { role: 'tool', tool_call_id: 'c', content: 'lit' };
  const chatFormat = (schema, strict = true) => ({ response_format: { json_schema: { name: 'f', schema, strict } } });
  const chatTools = (...functions) => ({ tools: functions.map((entry) => ({ function: entry })) });
  const call = { type: 'function_call', call_id: 'c', name: 'lamp', arguments: '{}' };
  const refused = {
    '/chat/completions': {
      'a call with no result': [{ messages: [user, chatCall, user] }, /No tool result/],
      'a result with no call': [{ messages: [user, chatResult] }, /No tool call/],
      'a second result': [{ messages: [user, chatCall, chatResult, chatResult] }, /No tool call/],
      'a second system message': [{ messages: [system, system, user] }, /system message/],
      'a late developer message': [{ messages: [user, { ...system, role: 'developer' }] }, /system message/],
      'an empty assistant message': [{ messages: [user, { role: 'assistant', content: '' }, user] }, /empty/],
      'an optional property as strict': [chatFormat(optional), /required must include "a"/],
      'a nested open object as strict': [chatFormat(nestedOpen), /f.list.items: additionalProperties/],
      'an untyped value as strict': [chatFormat(closed({ a: {} })), /must have a type/],
      'a loose tool as strict': [chatTools({ name: 't', parameters: optional, strict: true }), /required/],
      'an invalid tool name': [chatTools({ name: 'Turn on' }), /Invalid name/],
      'a repeated tool name': [chatTools({ name: 't' }, { name: 't' }), /Two tools/],
    },
    '/responses': {
      'a call with no result': [{ input: [user, call] }, /No tool result/],
      'a result with no call': [{ input: [user, { type: 'function_call_output', call_id: 'c' }] }, /No tool call/],
      'instructions beside a system message': [{ instructions: 'Rules', input: [system, user] }, /system message/],
      'a loose format as strict': [
        { text: { format: { type: 'json_schema', name: 'f', schema: optional, strict: true } } },
        /required/,
      ],
      'a loose tool as strict': [{ tools: [{ name: 't', parameters: optional, strict: true }] }, /required/],
      'an item reference': [{ input: [user, { type: 'item_reference', id: 'x' }] }, /stores nothing/],
      'a previous response': [{ previous_response_id: 'x' }, /stores nothing/],
      'reasoning with no content': [{ input: [user, { type: 'reasoning', id: 'x' }] }, /stores nothing/],
    },
  };
  for (const [path, cases] of Object.entries(refused)) {
    for (const [name, [body, reason]] of Object.entries(cases)) {
      it(`refuses ${name} on ${path}`, async () => {
        assert.equal((await post(path, body)).status, 400);
        assert.match(server.rejections[0].message, reason);
        assert.deepEqual(server.requests, []);
      });
    }
  }

  it('takes a strict schema as strict, and a loose one as loose', async () => {
    await post('/chat/completions', chatFormat(closed({ a: { type: ['string', 'null'] } })));
    await post('/chat/completions', chatFormat(optional, false));
    assert.deepEqual(
      server.requests.map(({ schemaName }) => schemaName),
      ['f', 'f'],
    );
  });

  it('repeats a wrong key in its 401', async () => {
    const response = await post('/responses', {}, 'wrong-key');
    assert.equal(response.status, 401);
    assert.match((await response.json()).error.message, /wrong-key/);
  });

  it('sends scripted failures', async () => {
    server.script(() => ({ status: 429, error: 'Slow down', headers: { 'retry-after': '1' } }));
    const response = await post('/responses', {});
    assert.deepEqual(
      [response.status, response.headers.get('retry-after'), (await response.json()).error.message],
      [429, '1', 'Slow down'],
    );
  });

  it('keeps nothing when recording is off', async () => {
    await server.close();
    server = await startModelServer({ record: false });
    assert.equal((await generateText({ model: models.chat(), prompt: 'Hi' })).text, 'ok');
    assert.deepEqual(server.requests, []);
  });
});
