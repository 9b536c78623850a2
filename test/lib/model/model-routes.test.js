const assert = require('node:assert/strict');
const { useServers } = require('#support/model-helpers');
const { useAgent } = require('#support/use-rig');

const able = ({ tools, lastUser }) =>
  tools.length > 0 ? { toolCalls: [{ name: tools[0], input: {} }] } : /JSON/.test(lastUser) ? '{"cold":true}' : 'Warm.';

describe("the model dialog's routes", () => {
  let rig;
  useAgent((started) => (rig = started));
  const start = useServers();
  before(() => rig.reset());

  async function post(route, model) {
    const url = `${rig.nodeRed.adminUrl.replace(/\/$/, '')}/agent-memory/models/${route}`;
    const body = JSON.stringify({ model: { provider: 'openai-compatible', model: 'small', ...model } });
    return (await fetch(url, { method: 'POST', headers: { 'content-type': 'application/json' }, body })).json();
  }
  const problems = async (model) =>
    (await post('test', model)).findings
      .filter(({ state }) => state !== 'pass')
      .map(({ check, state, text }) => `${check} ${state}: ${text}`)
      .join('\n');

  for (const provider of ['openai', 'openai-compatible', 'ollama', 'anthropic']) {
    it(`list and test a model, and name each wrong setting (${provider})`, async () => {
      const server = await start({ apiKey: 'right', script: able, models: [{ name: 'small', contextTokens: 8192 }] });
      const right = { provider, baseUrl: server.url, apiKey: 'right', contextTokens: '8192' };
      assert.deepEqual(await post('list', { ...right, model: '' }), {
        models: [provider === 'ollama' ? 'small:latest' : 'small'],
      });
      const { kind, findings } = await post('test', right);
      assert.equal(kind, 'chat');
      assert.deepEqual(
        findings.map(({ check, state }) => `${check} ${state}`),
        ['server', 'key', 'model', 'tools', 'format', 'context'].map((check) => `${check} pass`),
      );
      assert.match(await problems({ ...right, baseUrl: `${server.origin}/v2` }), /^server fail: Wrong URL path/);
      assert.match(await problems({ ...right, apiKey: 'wrong' }), /^key fail: .*Check the API key/);
      assert.match(await problems({ ...right, model: 'smal' }), /^model fail: Unknown model name.*has "small/);
      assert.match(await problems({ ...right, contextTokens: 9000 }), /^context fail: .*only 8,192 tokens/);
      await server.close();
      assert.match(await problems(right), /^server fail: (Nothing at that port|Connection lost)/);
    });
  }

  it('see through a server that takes any name and drops tools', async () => {
    const server = await start({ script: () => 'Warm.' });
    assert.match(
      await problems({ baseUrl: server.url }),
      /^model warn: .*"scripted".*\ntools fail: .*does not pass tools.*\nformat warn/,
    );
  });

  it('know embedding and reranking models, whatever their names', async () => {
    const models = [{ name: 'small', capabilities: ['embedding'] }, { name: 'a-reranker' }];
    const server = await start({ models });
    const ollama = await post('test', { provider: 'ollama', baseUrl: server.origin });
    assert.match(ollama.findings.at(-1).text, /embedding model, with 64 dimensions/);
    assert.equal((await post('test', { baseUrl: server.url, model: 'a-reranker' })).kind, 'reranking');
    server.rerank(() => ({ status: 501 }));
    assert.equal((await post('test', { baseUrl: server.url })).kind, 'embedding');
  });

  it('know a transcription model', async () => {
    const server = await start();
    assert.equal((await post('test', { baseUrl: server.url, model: 'whisper-1' })).kind, 'transcription');
  });

  it('say what is wrong with an address', async () => {
    const messageFor = async (baseUrl) => (await post('test', { baseUrl })).error.message;
    assert.match(await messageFor('http://127.0.0.1:8080v1'), /slash after its port/);
    assert.match(await messageFor('http://127.0.0.1:80800/v1'), /1 to 65535/);
    assert.match(await messageFor('localhost:8080'), /must start with http/);
  });

  it('send a stored key only to the address that it was stored with', async () => {
    const [own, other] = [await start({ apiKey: 'hunter-two', script: able }), await start({ apiKey: 'its-own' })];
    await rig.reset({ model: { baseUrl: own.url }, apiKey: 'hunter-two' });
    assert.deepEqual(await post('list', { id: 'model', baseUrl: `${own.url}/` }), { models: ['scripted'] });
    for (const route of ['list', 'test']) {
      for (const baseUrl of [other.url, `${own.origin}/elsewhere/v1`]) {
        assert.match((await post(route, { id: 'model', baseUrl })).error.message, /stored for another address/);
      }
      for (const variable of [{ apiKey: '${HOME}' }, { apiKey: '', extraBody: '${HOME}' }]) {
        assert.match(
          (await post(route, { id: 'model', baseUrl: other.url, ...variable })).error.message,
          /Deploy first/,
        );
      }
    }
    assert.deepEqual([other.requests, other.rejections, own.rejections], [[], [], []]);
  });

  it('send a deployed variable only to the deployed address', async () => {
    const [own, other] = [await start({ script: able }), await start({ script: able })];
    const model = { id: 'model', baseUrl: own.url, model: '${HOME}' };
    await rig.reset({ model });
    await post('test', model);
    assert.equal(own.requests[0].body.model, process.env.HOME);
    assert.match((await post('test', { ...model, baseUrl: other.url })).error.message, /Deploy first/);
    assert.deepEqual([other.requests, other.rejections], [[], []]);
  });
});
