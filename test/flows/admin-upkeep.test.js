const assert = require('node:assert/strict');
const { agent, memory } = require('#support/http-flows');
const { adminClient } = require('./admin-client');
const { useRig } = require('./use-rig');

const INVALID = '400 invalid-input';

describe('the admin routes', () => {
  let rig;
  let api;
  useRig((started) => ([rig, api] = [started, adminClient(started)]));

  describe('for the graph', () => {
    const names = async (route) => (await api.ok(route)).entities.map(({ name }) => name).sort();
    const add = (name, layer) => api.ok('POST …/graph/edits', { ...layer, edit: { action: 'saveEntity', name } });

    it('edit one layer of one agent, and undo an edit once', async () => {
      await rig.reset({ nodes: [agent('other')] });
      const [lamp, hall] = [await add('Lamp'), await add('Hall')];
      const diary = await add('Diary', { userId: 'ada' });
      const edit = {
        action: 'saveRelationship',
        sourceId: lamp.id,
        type: 'located in',
        targetId: hall.id,
        ended: false,
      };
      const link = await api.ok('POST …/graph/edits', { edit });
      assert.equal((await api.ok(`GET …/graph/relationships/${link.id}`)).type, 'located_in');
      assert.deepEqual(await names('GET …/graph'), ['Hall', 'Lamp']);
      assert.deepEqual(await names('GET …/graph?userId=ada'), ['Diary']);
      assert.deepEqual((await api.ok('GET …/graph/layers')).layers, [
        { userId: null, sessionId: null, entities: 2 },
        { userId: 'ada', sessionId: null, entities: 1 },
      ]);
      assert.deepEqual(
        (await api.ok('GET …/graph/search?q=lam')).map(({ id }) => id),
        [lamp.id],
      );
      await api.refuses('404 not-found', `GET …/graph/entities/${diary.id}`);

      assert.deepEqual(await names('GET agents/other/graph'), []);
      await api.refuses('404 not-found', `GET agents/other/graph/entities/${lamp.id}`);
      await api.refuses(INVALID, 'POST agents/other/graph/edits', { edit: { action: 'deleteEntity', id: lamp.id } });
      await api.refuses(INVALID, 'POST agents/other/graph/undo', { undo: link.undo });
      assert.equal((await api.ok(`GET …/graph/entities/${lamp.id}`)).outgoing.length, 1);

      await api.ok('POST …/graph/undo', { undo: link.undo });
      await api.refuses(INVALID, 'POST …/graph/undo', { undo: link.undo });
      assert.deepEqual((await api.ok('GET …/graph')).totals, { entities: 2, relationships: 0 });
    });

    it("page a hub's connections", async () => {
      await rig.reset();
      const relationships = Array.from({ length: 130 }, (_, n) => ({
        source: 'Hub',
        type: 'feeds',
        target: `Pump ${n}`,
      }));
      await rig.act('graph.merge', { relationships });
      const [hub] = await api.ok('GET …/graph/search?q=hub');
      const pages = [];
      do pages.push(await api.ok(`GET …/graph/entities/${hub.id}?page=${pages.length}`));
      while (pages.at(-1).more);
      assert.ok(pages.length > 1);
      const targets = pages.flatMap(({ outgoing }) => outgoing.map(({ other }) => other.name));
      assert.deepEqual(targets.sort(), relationships.map(({ target }) => target).sort());
    });

    it('refuse malformed queries and edits', async () => {
      await rig.reset();
      for (const path of ['graph?ended=1', 'graph?around=A!', 'graph/entities/a?page=-1', 'graph/search?q=a&q=b']) {
        await api.refuses(INVALID, `GET …/${path}`);
      }
      for (const edit of [
        undefined,
        { action: 'dropAll' },
        { action: 'saveEntity' },
        { action: 'saveEntity', name: ' ' },
        { action: 'saveEntity', name: 'Lamp', properties: [] },
        { action: 'saveEntity', name: 'Lamp', aliases: [{}] },
        { action: 'mergeEntities', id: 'a' },
        { action: 'saveRelationship', sourceId: 'a', type: 'likes', targetId: 'b', ended: false },
      ]) {
        await api.refuses(INVALID, 'POST …/graph/edits', { edit });
      }
      await api.refuses(INVALID, 'POST …/graph/undo', {});
      await api.refuses(INVALID, 'POST …/jobs/retry', { id: 3 });
      assert.deepEqual(await api.ok('GET …/jobs'), { pending: 0, failed: 0, jobs: [] });
      assert.deepEqual(await names('GET …/graph'), []);
    });
  });

  describe('for the life cycle of data', () => {
    const BY_USER = { memory: { scope: 'user' } };
    const everything = () => rig.act('export', { all: true });

    async function twoUsersTalk() {
      await rig.reset(BY_USER);
      for (const userId of ['ada', 'bob']) await rig.say(`I am ${userId}`, { userId });
      await rig.act('graph.merge', { relationships: [{ source: 'Lamp', type: 'lights', target: 'Hall' }] });
    }

    it('download an export, and take it back as a stream or as JSON', async () => {
      await twoUsersTalk();
      const { headers, body: file } = await api.call('GET …/export?all=true');
      assert.match(headers.get('content-disposition'), /^attachment/);
      assert.deepEqual(file, await everything());
      assert.doesNotMatch(JSON.stringify(await api.ok('GET …/export?userId=ada')), /bob/);

      const added = { facts: 2, events: 6, entities: 2, relationships: 1 };
      const beyondApiMaxLength = Buffer.from(JSON.stringify(file) + ' '.repeat(6_000_000));
      for (const body of [beyondApiMaxLength, file]) {
        await rig.reset(BY_USER);
        assert.deepEqual(await api.ok('POST …/import', body), added);
        assert.deepEqual(await everything(), file);
      }
    });

    it('refuse an export, an import or a forget that is unclear, and change nothing', async () => {
      await twoUsersTalk();
      const before = await everything();
      for (const query of ['', '?userId=', '?all=true&userId=ada']) await api.refuses(INVALID, `GET …/export${query}`);
      for (const body of [{}, Buffer.from('{"format":'), { ...before, version: 99 }]) {
        await api.refuses(INVALID, 'POST …/import', body);
      }
      for (const body of [{}, { userId: '' }, { userId: 'ada', sessionId: '' }]) {
        await api.refuses(INVALID, 'POST …/forget', body);
      }
      assert.deepEqual(await everything(), before);
    });

    it('forget one user', async () => {
      await twoUsersTalk();
      assert.equal((await api.ok('POST …/forget', { userId: 'ada' })).events, 3);
      assert.deepEqual(await api.pages('GET …/sessions?', ({ userId }) => userId), [['bob']]);
    });

    it('delete the memory of an agent only once it has left the flows', async () => {
      const stored = async () => (await api.ok('GET …/stored-agents')).map((each) => [each.agentId, each.deployed]);
      const stores = memory({ id: 'apart', storage: 'storage', facts: 'old_facts', events: 'old_events' });
      const old = agent('old', { agentId: 'a/b c', memory: 'apart' });
      await rig.reset({ nodes: [stores, old] });
      for (const id of ['agent', 'old']) await api.ok(`POST agents/${id}/chat`, { message: 'Hello' });
      const route = `DELETE …/stored-agents/${encodeURIComponent('a/b c')}`;
      await api.refuses('409 in-use', route);
      await rig.deploy({ nodes: [stores, { ...old, d: true }] });
      await api.refuses('409 in-use', route);
      await rig.deploy();
      assert.deepEqual(await stored(), [
        ['a/b c', false],
        ['agent', true],
      ]);
      assert.equal((await api.ok(route)).events, 3);
      assert.deepEqual(await stored(), [['agent', true]]);
    });
  });

  it('for stores list, provision and test a storage that is not deployed', async () => {
    const storage = { file: 'draft.sqlite' };
    assert.deepEqual(await api.ok('POST stores/list', { storage }), { facts: [], events: [], taken: [] });
    await api.ok('POST stores/provision', { storage, kind: 'facts', name: 'notes' });
    assert.deepEqual((await api.ok('POST stores/list', { storage })).facts, ['notes']);
    assert.deepEqual(await api.ok('POST stores/test', { storage }), {});
    await api.refuses(INVALID, 'POST stores/list', {});
    await api.refuses(INVALID, 'POST stores/provision', { storage, kind: 'graph', name: 'more' });
    await api.refuses('400 invalid-config', 'POST stores/provision', { storage, kind: 'events', name: 'notes' });
    await api.refuses('400 invalid-config', 'POST stores/provision', { storage, kind: 'facts', name: 'my notes' });
    await api.refuses('400 invalid-config', 'POST stores/test', { storage: { engine: 'postgres' } });
    await api.refuses('503 storage-error', 'POST stores/test', { storage: { file: 'flows.json' } });
  });
});
