const assert = require('node:assert/strict');
const { once } = require('node:events');
const { createServer, request: forward } = require('node:http');
const { connect } = require('node:net');
const { networkFailure } = require('#lib/model/failures/network-failure');
const { ask, modelOf, settingsOf, useServers } = require('#support/model-helpers');

const PROXY_VARIABLES = ['http_proxy', 'https_proxy', 'no_proxy'].flatMap((name) => [name, name.toUpperCase()]);

describe('the connection to a model', () => {
  const start = useServers();
  const redirectingTo = (url) => start({ script: () => ({ status: 307, headers: { location: url } }) });

  it('does not follow a redirect to another address with a key, and does without one', async () => {
    const other = await start();
    const { url } = await redirectingTo(`${other.url}/messages`);
    const properties = { provider: 'anthropic', baseUrl: url };
    await assert.rejects(ask(modelOf({ ...properties, apiKey: 'hunter-two' })), { brief: 'address has moved' });
    assert.deepEqual([other.requests, other.rejections], [[], []]);
    assert.equal((await ask(modelOf(properties))).text, 'ok');
  });

  it('gives up on a redirect that never ends', async () => {
    const { url } = await redirectingTo('/v1/chat/completions');
    await assert.rejects(ask(modelOf({ baseUrl: url })), { brief: 'address has moved' });
  });

  it('names https to a plain port, a closed port and a private certificate authority', async () => {
    const server = await start();
    await assert.rejects(ask(modelOf({ baseUrl: server.url.replace('http', 'https') })), {
      brief: 'server has no https',
      message: /start the base URL with http:\/\//,
    });
    await server.close();
    await assert.rejects(ask(modelOf({ baseUrl: server.url })), { brief: 'nothing at that port' });
    const untrusted = Object.assign(new Error('self-signed certificate'), { code: 'SELF_SIGNED_CERT_IN_CHAIN' });
    assert.match(networkFailure(untrusted, settingsOf({ baseUrl: server.url })).message, /NODE_EXTRA_CA_CERTS/);
  });

  it('posts JSON with the extra body to another route, within its time', async () => {
    const server = await start({ apiKey: 'hunter-two' });
    const model = modelOf({ baseUrl: server.url, apiKey: 'hunter-two', extraBody: { dimensions: 64 } });
    const { data } = await model.post('/embeddings', { input: ['a'] }, { timeoutMs: 20_000 });
    assert.equal(data[0].embedding.length, server.embeddings[0].body.dimensions);
    server.embed(() => ({ hang: true }));
    await assert.rejects(model.post('/embeddings', { input: ['a'] }, { timeoutMs: 10 }), { kind: 'timeout' });
  });

  describe('behind a proxy', () => {
    let server, proxy, seen, saved;

    // Whatever host is asked for, this proxy leads to the scripted server.
    beforeEach(async () => {
      server = await start();
      const { port } = new URL(server.url);
      seen = [];
      proxy = createServer((request, response) => {
        seen.push(request.url);
        const options = { method: request.method, headers: request.headers };
        request.pipe(forward(server.origin + new URL(request.url).pathname, options, (it) => it.pipe(response)));
      }).on('connect', (request, socket) => {
        seen.push(`CONNECT ${request.url}`);
        if (request.url.startsWith('barred')) return void socket.end('HTTP/1.1 403 Forbidden\r\n\r\n');
        socket.on('error', () => {}).write('HTTP/1.1 200 OK\r\n\r\n');
        socket.pipe(connect(port, '127.0.0.1').on('error', () => {})).pipe(socket);
      });
      await once(proxy.listen(0, '127.0.0.1'), 'listening');
      saved = PROXY_VARIABLES.filter((name) => name in process.env).map((name) => [name, process.env[name]]);
      for (const name of PROXY_VARIABLES) delete process.env[name];
      process.env.http_proxy = process.env.https_proxy = `http://127.0.0.1:${proxy.address().port}`;
    });

    afterEach(() => {
      for (const name of PROXY_VARIABLES) delete process.env[name];
      Object.assign(process.env, Object.fromEntries(saved));
      proxy.close().closeAllConnections();
    });

    it('goes through it, except to this machine', async () => {
      assert.equal((await ask(modelOf({ baseUrl: 'http://model.invalid/v1' }))).text, 'ok');
      await assert.rejects(ask(modelOf({ baseUrl: 'https://model.invalid/v1' })), { brief: 'server has no https' });
      await assert.rejects(ask(modelOf({ baseUrl: 'https://barred.invalid/v1' })), { brief: 'proxy refused' });
      assert.equal((await ask(modelOf({ baseUrl: server.url }))).text, 'ok');
      assert.deepEqual(seen, [
        'http://model.invalid/v1/chat/completions',
        'CONNECT model.invalid:443',
        'CONNECT barred.invalid:443',
      ]);
    });
  });
});
