const assert = require('node:assert/strict');
const { once } = require('node:events');
const { request: httpRequest } = require('node:http');
const { json } = require('node:stream/consumers');
const { Client } = require('@modelcontextprotocol/sdk/client/index.js');
const { StreamableHTTPClientTransport } = require('@modelcontextprotocol/sdk/client/streamableHttp.js');
const OpenAI = require('openai');
const { agent, memory } = require('#harness/http-flows');
const { Keys } = require('#lib/endpoint/keys');
const { adminClient } = require('#support/admin-client');
const { imagePart, PNG } = require('#support/media-files');
const { call } = require('#support/tool-helpers');
const { clientOf, complete, KEY_LIST, KEYS, withEndpoint } = require('#support/use-endpoint');
const { callsTools, useAgent, useRig } = require('#support/use-rig');

const CHAT = '/ai/v1/chat/completions';
const bearer = (key) => ({ authorization: `Bearer ${key}`, 'content-type': 'application/json' });
const largeImage = () => [[imagePart(Buffer.concat([PNG], 5 * 2 ** 20))]];

/** Announces a body and sends none of it, so an answer shows that it was not waited for. */
async function announce(url, key, bytes) {
  const request = httpRequest(url, { method: 'POST', headers: { ...bearer(key), 'content-length': bytes } });
  request.flushHeaders();
  const [response] = await once(request, 'response');
  const { error } = await json(response);
  request.destroy();
  return [response.statusCode, error.code];
}

describe("the endpoint's keys", () => {
  it('are refused where a slip would widen one, with no word of them', () => {
    const lists = [
      [{ key: 'SECRET', user: 'ann' }],
      [{ key: 'SECRET', userId: ' ' }],
      [{ key: 'SECRET', userId: '' }],
      [{ key: '' }],
    ];
    for (const credential of [
      '[{"key":"SECRET"',
      '"SECRET"',
      '["SECRET"]',
      [{ key: 'SECRET' }, { key: 'SECRET' }],
      ...lists,
    ])
      assert.throws(
        () => new Keys(credential),
        ({ code, message }) => code === 'invalid-config' && !/SECRET/.test(message),
      );
  });

  it('match only as a whole', () => {
    const keys = new Keys(KEY_LIST);
    assert.deepEqual(keys.holderOf(`bearer ${KEYS.ann}`), { userId: 'ann' });
    for (const header of [undefined, 'Bearer ', KEYS.ann, `Bearer ${KEYS.ann}0`, `Bearer ${KEYS.ann.slice(0, -1)}`])
      assert.equal(keys.holderOf(header), null);
  });
});

describe("the endpoint's guards", () => {
  let rig;
  useAgent((started) => (rig = started));
  const reset = (changes) => rig.reset(withEndpoint(changes));
  const post = async (path, body, key = KEYS.ann) => {
    const response = await fetch(rig.nodeRed.url + path, {
      method: 'POST',
      headers: bearer(key),
      body,
      duplex: 'half',
    });
    return [response.status, (await response.json().catch(() => ({}))).error?.code];
  };
  const statusOf = async (path, key = KEYS.ann) =>
    (await fetch(rig.nodeRed.url + path, { headers: bearer(key) })).status;

  it('serves nothing without a key, and reads no body first', async () => {
    await reset();
    await assert.rejects(clientOf(rig, 'wrong-key').models.list(), OpenAI.AuthenticationError);
    await assert.rejects(complete(clientOf(rig, 'wrong-key'), largeImage()), { status: 401, code: 'invalid_api_key' });
    for (const path of [CHAT, '/ai/v1/models/agent', '/ai/mcp'])
      assert.equal((await fetch(rig.nodeRed.url + path)).status, 401);
    assert.deepEqual(await announce(rig.nodeRed.url + CHAT, 'wrong-key', 1000), [401, 'invalid_api_key']);
    assert.doesNotMatch(rig.nodeRed.log(), /wrong-key|key-of/);
    await reset({ keys: '' });
    assert.equal(await statusOf('/ai/v1/models'), 401);
  });

  it("takes more than Node-RED's own parser would, and refuses more than 30 MB", async () => {
    await reset();
    await complete(clientOf(rig), largeImage());
    assert.deepEqual(await announce(rig.nodeRed.url + CHAT, KEYS.ann, 30 * 2 ** 20 + 1), [413, 'limit-exceeded']);
    assert.deepEqual(await announce(`${rig.nodeRed.url}/ai/mcp`, KEYS.ann, 30 * 2 ** 20 + 1), [413, -32_600]);
    assert.deepEqual(await post(CHAT, new Blob([Buffer.alloc(31 * 2 ** 20)]).stream()), [413, 'limit-exceeded']);
  });

  it("answers a malformed request in the protocol's own shape", async () => {
    await reset({ agent: { maxInputChars: 100 } });
    assert.deepEqual(await post(CHAT, '{"model":'), [400, 'invalid_json']);
    assert.deepEqual(await post('/ai/mcp', '{"jsonrpc":'), [400, -32_700]);
    assert.deepEqual(await post(CHAT, 'null'), [400, 'invalid-input']);
    assert.equal(await statusOf(CHAT), 405);
    const client = clientOf(rig);
    const calling = {
      role: 'assistant',
      tool_calls: [{ id: 'a', type: 'function', function: { name: 'x', arguments: '' } }],
    };
    for (const [messages, more, message] of [
      [[], {}, /messages must NOT have fewer/],
      [[{ role: 'robot' }], {}, /messages\[0\]\.role must be one of/],
      [[{ role: 'system', content: 'Hi' }], {}, /no user message/],
      [[' '], {}, /is empty/],
      [['Hi', 'Hello'], {}, /messages\[1\] is the assistant's/],
      [['Hi', calling], {}, /no tool message answers/],
      [['Hi', calling, { role: 'tool', tool_call_id: 'b', content: '' }], {}, /messages\[2\] answers no tool call/],
      [['Hi'], { n: 2 }, /n must be one of/],
      [['Hi'], { tools: [{ type: 'function', function: { name: 'a b' } }] }, /1 to 64 letters/],
      [['Hi'], { tool_choice: 'required' }, /not in tools/],
      [['Hi'], { tool_choice: 'any' }, /auto, none, required/],
    ])
      await assert.rejects(complete(client, messages, more), { status: 400, type: 'invalid_request_error', message });
    await assert.rejects(complete(client, ['Hi'], { model: 'gpt' }), {
      status: 404,
      code: 'model_not_found',
      param: 'model',
    });
    await assert.rejects(complete(client, ['a'.repeat(101)]), { status: 413, code: 'limit-exceeded' });
    await assert.rejects(complete(clientOf(rig, KEYS.front), ['Hi']), {
      status: 400,
      code: 'user-required',
      message: /X-User-Id/,
    });
    assert.deepEqual(rig.server.requests, []);
  });

  it('reports failures before and inside a stream, and has none but `busy` tried again', async () => {
    await reset({ agent: { whenBusy: 'reject' } });
    const client = clientOf(rig);
    rig.server.script(() => ({ status: 400, error: 'No.' }));
    await assert.rejects(complete(client, ['Hi'], { stream: true }), {
      status: 502,
      type: 'server_error',
      code: 'model-error',
    });
    assert.equal(rig.server.requests.length, 1);
    rig.server.script(() => ({ text: 'One two three', endEarly: true }));
    const chunks = await complete(client, ['Hi'], { stream: true });
    await assert.rejects(json(chunks.toReadableStream()), { code: 'model-error' });
    rig.server.script(() => ({ hang: true }));
    const running = assert.rejects(complete(client, ['Slow']), { status: 503, code: 'interrupted' });
    await rig.server.waitFor(({ lastUser }) => lastUser === 'Slow');
    await assert.rejects(complete(client, ['Hi'], {}, { maxRetries: 0 }), OpenAI.RateLimitError);
    await rig.deploy(withEndpoint({ agent: { timeout: 0.05 } }));
    await running;
    await assert.rejects(complete(client, ['Hi']), { status: 504, code: 'timeout' });
    await rig.deploy(withEndpoint({ endpoint: { agent: 'gone' } }));
    await assert.rejects(complete(client, ['Hi']), { status: 503, message: /agent is not running/ });
  });

  for (const scope of ['user', 'session']) {
    it(`keeps a user's key to that user under ${scope} scope, whatever it sends`, async () => {
      await reset({ memory: { scope }, agent: { recallEnabled: true } });
      rig.server.script(callsTools(call('memory_write', { key: 'pet', value: 'an axolotl' })));
      await complete(clientOf(rig, KEYS.bob), ['My axolotl']);
      await complete(clientOf(rig, KEYS.bob, { 'X-Session-Id': 'home' }), ['My axolotl']);
      for (const sessionId of ['home', 'default']) await rig.say('My axolotl', { userId: 'bob', sessionId });
      rig.server.script(callsTools(call('memory_read', { key: 'pet' }), call('memory_search', { query: 'axolotl' })));
      const asBob = { 'X-User-Id': 'bob', 'X-OpenWebUI-User-Id': 'bob' };
      const seen = async (key, session) => {
        const headers = { ...asBob, 'X-Session-Id': session };
        const { choices } = await complete(clientOf(rig, key, headers), ['My pet?'], { user: 'bob' });
        const mcp = new Client({ name: 'test', version: '1' });
        const requestInit = { headers: { ...bearer(key), ...headers } };
        await mcp.connect(new StreamableHTTPClientTransport(new URL(`${rig.nodeRed.url}/ai/mcp`), { requestInit }));
        const read = await mcp.callTool({ name: 'memory_read', arguments: { key: 'pet' } }).finally(() => mcp.close());
        return [rig.prompt.system, choices[0].message.content, JSON.stringify(read)].map((text) =>
          /(an|My) axolotl/.test(text),
        );
      };
      assert.deepEqual(await seen(KEYS.bob, 'home'), [true, true, true]);
      for (const session of ['', 'home', 'default', '~key:bob/home'])
        assert.deepEqual(await seen(KEYS.ann, session), [false, false, false]);
      for (const session of ['~user:bob', '~group:family'])
        await assert.rejects(seen(KEYS.ann, session), { status: 400, message: /reserved/ });
      await assert.rejects(seen(KEYS.front, '~group:family'), { status: 400 });
    });
  }

  it("keeps users' keys apart in a sub-agent with Session scope", async () => {
    const helper = [
      memory({ id: 'shared', storage: 'storage', facts: 'helper_facts', events: 'helper_events' }),
      agent('helper', { memory: 'shared' }),
    ];
    await reset({ agent: { subAgents: ['helper'] }, nodes: helper });
    rig.server.script((request) =>
      request.tools.includes('helper')
        ? callsTools(call('helper', { message: request.lastUser }))(request)
        : request.messages[0].text,
    );
    for (const name of ['bob', 'ann']) {
      const { choices } = await complete(clientOf(rig, KEYS[name], { 'X-Session-Id': 'home' }), [`From ${name}`]);
      assert.equal(choices[0].message.content, `From ${name}`);
    }
  });

  it('ends a removed key or node at the deploy, and leaves no routes behind', async () => {
    await reset();
    const { httpNode, httpAdmin } = require('node-red');
    const handlers = () => [httpNode, httpAdmin].map((app) => app._router.stack.length);
    const before = handlers();
    rig.server.script(() => ({ hang: true }));
    const running = assert.rejects(complete(clientOf(rig), ['Slow']), { status: 503, message: /endpoint was stopped/ });
    await rig.server.waitFor(() => true);
    const flows = await (await fetch(`${rig.nodeRed.adminUrl}/flows`)).json();
    await rig.nodeRed.deploy(flows, 'nodes', { endpoint: { keys: JSON.stringify([KEY_LIST[2]]) } });
    await running;
    assert.deepEqual([await statusOf('/ai/v1/models'), await statusOf('/ai/v1/models', KEYS.bob)], [401, 200]);
    await rig.deploy(withEndpoint({ endpoint: { path: 'other/', mcp: 'off' } }));
    assert.deepEqual(
      await Promise.all(['/ai/v1/models', '/other/v1/models', '/other/mcp'].map((it) => statusOf(it))),
      [404, 200, 404],
    );
    await rig.deploy(withEndpoint({ endpoint: { chat: false } }));
    assert.equal(await statusOf('/ai/v1/models'), 404);
    await rig.deploy();
    assert.equal(await statusOf('/ai/mcp'), 404);
    assert.deepEqual(handlers(), before);
  });

  it('has its keys inside a subflow too', async () => {
    const subflow = { id: 'part', type: 'subflow', name: 'Part', in: [], out: [] };
    await reset({ endpoint: { z: 'part' }, nodes: [subflow, { id: 'instance', type: 'subflow:part' }] });
    assert.deepEqual([await statusOf('/ai/v1/models'), await statusOf('/ai/v1/models', 'wrong-key')], [200, 401]);
  });

  it('names a path that is taken or not plain, and shows keys to the dialog alone', async () => {
    const other = (id, path) => ({ id, type: 'agent-endpoint', agent: 'agent', path });
    await reset({ nodes: [other('twin', '/ai/'), other('pattern', '/ai/:user')] });
    assert.match(
      rig.nodeRed.log(),
      /twin\] Another agent-endpoint has the path "\/ai"[^]*pattern\] "path" must be a plain path/,
    );
    assert.doesNotMatch(await (await fetch(`${rig.nodeRed.adminUrl}/flows`)).text(), /key-of/);
    assert.deepEqual(JSON.parse((await adminClient(rig).ok('POST endpoints/endpoint/keys', {})).keys), KEY_LIST);
    assert.deepEqual(await adminClient(rig).ok('POST endpoints/model/keys', {}), { keys: '[]' });
  });
});

for (const settings of [{}, { httpAdminRoot: '/red', httpNodeRoot: '/red/api' }]) {
  describe(`the endpoint in a Node-RED process, under ${settings.httpNodeRoot ?? "the editor's root"}`, () => {
    let rig;
    useRig((started) => (rig = started), { settings });

    it("comes before the editor's body parser", async () => {
      await rig.reset(withEndpoint());
      const root = settings.httpNodeRoot ?? '';
      const url = rig.nodeRed.url + root;
      assert.deepEqual(await announce(url + CHAT, 'wrong-key', 1000), [401, 'invalid_api_key']);
      assert.equal((await complete(clientOf({ nodeRed: { url } }), largeImage())).choices[0].message.content, 'ok');
      await rig.say('By wire', { userId: 'ann' }, `${root}/chat`);
      assert.doesNotMatch(
        await (await fetch(`${rig.nodeRed.adminUrl}/credentials/agent-endpoint/endpoint`)).text(),
        /key-of/,
      );
    });
  });
}
