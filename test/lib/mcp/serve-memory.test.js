const assert = require('node:assert/strict');
const { execFile } = require('node:child_process');
const { once } = require('node:events');
const { existsSync } = require('node:fs');
const { createServer, request } = require('node:http');
const { join } = require('node:path');
const { promisify } = require('node:util');
const { Client } = require('@modelcontextprotocol/sdk/client/index.js');
const { StreamableHTTPClientTransport } = require('@modelcontextprotocol/sdk/client/streamableHttp.js');
const { PACKAGE_ROOT } = require('#harness/node-red');
const { scratchFolder } = require('#harness/storage');
const { AgentError } = require('#lib/common/agent-error');
const { StorageClient } = require('#lib/worker/storage-client');
const { extracting } = require('#support/graph-helpers');
const { useAgent } = require('#support/use-rig');

const keyOf = (who) => `key-of-${who}-0123456789abcdefghij`;
const KEYS = [{ key: keyOf('ann'), userId: 'ann' }, { key: keyOf('bob'), userId: 'bob' }, { key: keyOf('front') }];

describe('the memory as MCP tools', () => {
  let rig;
  useAgent((started) => (rig = started));

  const url = () => `${rig.nodeRed.url}/agent/mcp`;
  async function reset(mcp, changes) {
    await rig.reset({
      memory: { scope: 'user' },
      agent: { persistentMemoryEnabled: true },
      nodes: [{ id: 'endpoint', type: 'agent-endpoint', agent: 'agent', path: '/agent', mcp }],
      credentials: { endpoint: { keys: JSON.stringify(KEYS) } },
      ...changes,
    });
    rig.server.script(extracting());
  }
  async function connect(who, headers) {
    const client = new Client({ name: 'test', version: '1' });
    const requestInit = { headers: { authorization: `Bearer ${keyOf(who)}`, ...headers } };
    await client.connect(new StreamableHTTPClientTransport(new URL(url()), { requestInit }));
    return {
      tools: async () => (await client.listTools()).tools,
      async call(name, input) {
        const { content, isError } = await client.callTool({ name, arguments: input });
        return `${isError ? 'Failed: ' : ''}${content[0].text}`;
      },
    };
  }
  async function allOf({ call }) {
    const calls = [
      call('memory_read'),
      call('memory_search', { query: 'parrots Graz' }),
      call('memory_graph', { entity: 'user' }),
    ];
    return Promise.all(calls);
  }
  async function teach({ call }) {
    assert.equal(await call('memory_write', { key: 'city', value: 'Graz' }), 'Stored "city".');
    assert.equal(await call('memory_add', { text: 'I like parrots.' }), 'Stored.');
    await rig.act('flush');
  }

  it('only read, unless the endpoint may write', async () => {
    await reset('read');
    const ann = await connect('ann');
    assert.deepEqual(
      (await ann.tools()).map(({ name, annotations }) => [name, annotations.readOnlyHint]),
      [
        ['memory_search', true],
        ['memory_read', true],
        ['memory_graph', true],
      ],
    );
    await assert.rejects(ann.call('memory_write', { key: 'a', value: 1 }), { code: -32602, message: /The tools are/ });
    await assert.rejects(connect('nobody'), { code: 401 });
  });

  it('store and learn what the agent then knows, and read it back', async () => {
    await reset('write');
    const ann = await connect('ann');
    await teach(ann);
    const [facts, found, graph] = await allOf(ann);
    assert.deepEqual(JSON.parse(facts), [{ key: 'city', kind: 'fact', value: 'Graz' }]);
    assert.match(found, /I like parrots/);
    assert.deepEqual(
      JSON.parse(graph).relationships.map(({ type, target }) => [type, target]),
      [['likes', 'parrots']],
    );
    await rig.say('What do I like?', { userId: 'ann' });
    assert.match(rig.prompt.system, /Graz[^]*parrots/);
    assert.deepEqual(await allOf(await connect('front', { 'x-user-id': 'ann' })).then(([own]) => own), facts);
  });

  it("reach only the memory of the key's user, whatever the request says", async () => {
    await reset('write');
    await teach(await connect('ann', { 'x-session-id': 's' }));
    const bob = await connect('bob', { 'x-user-id': 'ann', 'x-session-id': 's', 'mcp-session-id': 'ann' });
    assert.doesNotMatch((await allOf(bob)).join(), /parrots|Graz/);
    assert.doesNotMatch(await bob.call('memory_graph', { entity: 'parrots', at: 'any' }), /likes/);
    const inputs = {
      memory_read: {},
      memory_search: { query: 'parrots' },
      memory_graph: {},
      memory_write: { key: 'city', value: 'Linz' },
      memory_add: { text: 'Hello' },
    };
    for (const [name, input] of Object.entries(inputs))
      for (const more of [{ userId: 'ann' }, { sessionId: '~user:ann' }, { forGroup: true }])
        assert.match(await bob.call(name, { ...input, ...more }), /^Failed: Invalid arguments.*unknown property/);
    await bob.call('memory_write', inputs.memory_write);
    assert.equal((await rig.act('facts.get', { key: 'city' }, { userId: 'ann' })).value, 'Graz');
  });

  it('keep users apart who name one session, under Session scope too', async () => {
    await reset('write', { memory: {}, agent: {} });
    const [ann, bob] = [await connect('ann', { 'x-session-id': 's' }), await connect('bob', { 'x-session-id': 's' })];
    await teach(ann);
    assert.match(await ann.call('memory_search', { query: 'parrots' }), /parrots/);
    assert.doesNotMatch(
      (await bob.call('memory_read')) + (await bob.call('memory_search', { query: 'parrots' })),
      /parrots|Graz/,
    );
    assert.ok(!(await ann.tools()).some(({ name }) => name === 'memory_graph'));
  });

  it('answer bad input with its cause', async () => {
    await reset('write');
    const { call } = await connect('ann');
    assert.match(await call('memory_search', {}), /^Failed: .*'query'/);
    assert.match(await call('memory_search', { query: 'a'.repeat(1_000_001) }), /^Failed: .*1000000 characters/);
    assert.match(await call('memory_add', { text: ' ' }), /^Failed: .*empty/);
    assert.match(await call('memory_read', { key: '__summary' }), /^Failed: .*reserved/);
    assert.match(await call('memory_write', { key: '__summary', value: 1 }), /^Failed: .*reserved/);
    assert.match(await call('memory_write', { key: 'password', value: 'hunter-two-2' }), /^Failed: .*not stored/);
    assert.match(await (await connect('front')).call('memory_read'), /^Failed: .*X-User-Id/);

    const headers = {
      authorization: `Bearer ${keyOf('ann')}`,
      'content-type': 'application/json',
      accept: 'application/json, text/event-stream',
    };
    for (const [status, init] of [
      [405, {}],
      [400, { method: 'POST', body: '{"a":1}' }],
      [400, { method: 'POST', body: '{' }],
    ]) {
      const response = await fetch(url(), { headers, ...init });
      assert.deepEqual([response.status, (await response.json()).jsonrpc], [status, '2.0']);
    }
  });

  it('tell only the log why the database failed, or what a fault was', async () => {
    await reset('read');
    const ann = await connect('ann');
    const { call } = StorageClient.prototype;
    for (const failure of [new AgentError('storage-error', 'It is in vault.sqlite.'), new TypeError('No vault here')]) {
      StorageClient.prototype.call = function (name, ...rest) {
        return name === 'listFacts' ? Promise.reject(failure) : call.call(this, name, ...rest);
      };
      const told = await ann.call('memory_read').finally(() => (StorageClient.prototype.call = call));
      assert.match(told, /^Failed: .*log says why/);
      assert.doesNotMatch(told, /vault/);
      assert.ok(rig.nodeRed.log().includes(failure.message));
    }
  });

  it("pass the scenarios of MCP's conformance suite that need no tools of its own", async function () {
    // The suite needs Node.js 22, which the tests on Node-RED 5 install.
    const nodes = [
      parseInt(process.versions.node) >= 22 && process.execPath,
      process.env.AGENT_TEST_NODE,
      join(PACKAGE_ROOT, '.cache/node-22/bin/node'),
    ];
    const node = nodes.find((path) => path && existsSync(path));
    if (!node) this.skip();
    await reset('write');
    // It has no option for a key.
    const proxy = createServer((incoming, response) => {
      const options = {
        method: incoming.method,
        headers: { ...incoming.headers, authorization: `Bearer ${keyOf('ann')}` },
      };
      incoming.pipe(
        request(url(), options, (answer) => answer.pipe(response.writeHead(answer.statusCode, answer.headers))),
      );
    });
    await once(proxy.listen(0, '127.0.0.1'), 'listening');
    const suite = require.resolve('@modelcontextprotocol/conformance/dist/index.js');
    try {
      for (const scenario of ['server-initialize', 'ping', 'tools-list']) {
        const args = [suite, 'server', '--url', `http://127.0.0.1:${proxy.address().port}/`, '--scenario', scenario];
        const { stdout } = await promisify(execFile)(node, args, { cwd: scratchFolder() });
        assert.match(stdout, /Passed: ([1-9]\d*)\/\1, 0 failed/);
      }
    } finally {
      proxy.close().closeAllConnections();
    }
  });
});
