const assert = require('node:assert/strict');
const { eventually } = require('#harness/eventually');
const { freePort } = require('#harness/free-port');
const { functionNode, model } = require('#harness/http-flows');
const { extracting } = require('#support/graph-helpers');
const { useServers } = require('#support/model-helpers');
const { useAgent } = require('#support/use-rig');

const WATCHERS = [
  { id: 'status', type: 'status', scope: ['agent'], wires: [['log-status']] },
  functionNode('log-status', 'node.log(`status: ${msg.status.text}`);'),
];

describe("the agent's status", () => {
  let rig;
  useAgent((started) => (rig = started));
  const start = useServers();

  const shows = (pattern) =>
    eventually(() => assert.match([...rig.nodeRed.log().matchAll(/status: (.*)/g)].at(-1)?.[1] ?? '', pattern));

  const mistakes = {
    'nothing at that port': [async () => ({ baseUrl: `http://127.0.0.1:${await freePort()}` }), /Check the base URL/],
    'wrong URL path': [({ origin }) => ({ baseUrl: `${origin}/v2` }), /Check that the base URL/],
    'API key refused': [() => ({ apiKey: 'wrong' }), /Check the API key/],
    'unknown model name': [() => ({ model: 'smal' }), /ollama pull smal"/],
    'context too small': [() => ({}), /Raise the context size/],
  };
  for (const [brief, [changesFor, remedy]] of Object.entries(mistakes)) {
    it(`says "${brief}", with which the error begins`, async () => {
      const script = () => ({ status: 400, error: 'the input length exceeds the context length' });
      const server = await start({ apiKey: 'right', models: [{ name: 'small' }], script });
      const { apiKey = 'right', ...changes } = await changesFor(server);
      const settings = { provider: 'ollama', baseUrl: server.origin, model: 'small', ...changes };
      await rig.reset({ model: settings, apiKey, nodes: WATCHERS });
      const { error } = await rig.send('Hi');
      assert.match(error.message, new RegExp(`^Error: ${brief}:`, 'i'));
      assert.match(error.message, remedy);
      await shows(new RegExp(brief));
    });
  }

  it('says that learning is paused and why, until the background model answers', async () => {
    const server = await start({ script: () => ({ status: 404, error: 'model "smal" not found' }) });
    await rig.reset({
      agent: { persistentMemoryEnabled: true, backgroundModel: 'background' },
      nodes: [model(server.url, { id: 'background', model: 'smal' }), ...WATCHERS],
    });
    await rig.say('I live in Rome.');
    await shows(/^learning paused: unknown model name$/);
    server.script(extracting());
    assert.deepEqual(await rig.act('flush'), { pending: 0, failed: 0 });
    await shows(/^\d+ tokens/);
  });
});
