// What the first release wrote. These tests and their files stay as they are in every later release.
const assert = require('node:assert/strict');
const { copyFileSync, readFileSync } = require('node:fs');
const { join } = require('node:path');
const { gunzipSync } = require('node:zlib');
const { Client } = require('pg');
const { storageNode } = require('#harness/agent-rig');
const { withModelUrl } = require('#support/examples');
const { freshStorageConfig } = require('#harness/storage');
const { extracting, linksOf } = require('#support/graph-helpers');
const { useRig } = require('#support/use-rig');

const pathOf = (name) => join(__dirname, '../fixtures/release-1', name);
const readJson = (name) => JSON.parse(readFileSync(pathOf(name), 'utf8'));

async function restore(config) {
  if (config.engine === 'sqlite') return copyFileSync(pathOf('memory.sqlite'), config.file);
  const client = new Client(config.url);
  await client.connect();
  await client.query(gunzipSync(readFileSync(pathOf('postgres.sql.gz'))).toString()).finally(() => client.end());
}

describe('the first release', () => {
  let rig;
  useRig((started) => (rig = started));

  async function deployItsFlows(config) {
    const { node, credentials } = storageNode('storage', config);
    const flows = readJson('flows.json').map((saved) => (saved.id === node.id ? { ...saved, ...node } : saved));
    rig.server.script(extracting({}, ({ last }) => `Heard: ${last.text}`));
    await rig.nodeRed.deploy(withModelUrl(flows, rig.server.url), 'full', credentials);
  }

  async function assertRemembersAda() {
    const ada = { userId: 'ada' };
    const stored = readJson('export.json').events.filter(({ userId }) => userId === 'ada');
    const digest = (events) => events.map(({ method, content }) => `${method} ${content.text}`).sort();
    assert.deepEqual(digest(await rig.act('events.list', {}, ada)), digest(stored));
    assert.deepEqual(await linksOf(rig, { ...ada, history: true }), ['Ada lives_in Bern', 'Ada lives_in Rome (ended)']);
    assert.match((await rig.act('recall', { query: '绿茶' }, ada))[0].text, /Kiwi/);

    await rig.say('What are my parrots called, and where is P7?', ada);
    const facts = [
      'You look after a house.',
      '"name":"tea"',
      'Ada keeps a parrot.',
      'called Kiwi',
      'bar: 2.5',
      'Cellar',
    ];
    for (const text of facts) assert.ok(rig.prompt.system.includes(text), text);
    const [call] = rig.prompt.messages.flatMap(({ toolCalls = [] }) => toolCalls);
    assert.deepEqual([call.name, call.signature], ['lamp', 'signed']);
    await rig.say('Where do I live?', ada, '/peer');
    assert.match(rig.prompt.system, /Ada lives_in Bern/);
  }

  it('has a database that opens whole, with its pending job and review', async () => {
    const config = await freshStorageConfig();
    await restore(config);
    await deployItsFlows(config);
    await assertRemembersAda();
    assert.deepEqual(await rig.act('flush'), { pending: 0, failed: 0 });
    assert.deepEqual(await linksOf(rig, { userId: 'bo' }), ['user likes coffee']);
    const [{ id }] = await rig.act('reviews.list');
    assert.equal((await rig.say(undefined, { review: { id, approved: true } })).payload, 'Heard: unlocked');
  });

  it('has an export that imports whole', async () => {
    await deployItsFlows(await freshStorageConfig());
    const { facts, events, graph } = readJson('export.json');
    const counts = Object.entries({ facts, events, ...graph }).map(([name, list]) => [name, list.length]);
    assert.deepEqual(await rig.act('import', readJson('export.json')), Object.fromEntries(counts));
    await assertRemembersAda();
  });
});
