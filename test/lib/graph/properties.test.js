const assert = require('node:assert/strict');
const fc = require('fast-check');
const { deleteNamedEntity } = require('#lib/graph/edit/edit-graph');
const { exportEntities, exportRelationships } = require('#lib/graph/store/export-layer');
const { graphBlock, relatedGraph } = require('#lib/graph/select/graph-block');
const { mergeGraph } = require('#lib/graph/merge/merge-graph');
const { parseItems } = require('#lib/graph/model/parse-items');
const { readRelationshipPage } = require('#lib/graph/view/read-graph');
const { withdrawSources } = require('#lib/graph/merge/withdraw');
const { openTestStorage } = require('#harness/storage');

const AGENT_WIDE = { userId: null, sessionId: null };
const EXCLUSIVE = ['lives_in'];

const name = fc.constantFrom('user', 'Sam', 'sam ', 'Rome', 'Bern', 'Acme', 'Zoë', '绿茶');
const properties = fc.dictionary(fc.constantFrom('role', 'size'), fc.constantFrom('a', 'b', 7), {
  noNullPrototype: true,
});
const type = fc.constantFrom('lives_in', 'likes');
const relationship = fc.record({ source: name, type, target: name, properties, additional: fc.boolean() });
const entity = fc.record(
  { name, properties, type: fc.constantFrom('person', 'city'), sameAs: name },
  { requiredKeys: ['name'] },
);
const few = (item, maxLength) => fc.array(item, { maxLength });
const turn = fc.record({
  userId: fc.constantFrom('a', 'b'),
  day: fc.integer({ min: 1, max: 9 }),
  isManual: fc.constantFrom(false, false, true),
  items: fc.record({
    entities: few(entity, 3),
    relationships: few(relationship, 4),
    retractions: few(relationship, 1),
  }),
});
const turns = fc.array(turn, { minLength: 1, maxLength: 5 });

describe('any graph', () => {
  let storage;
  let graphs = 0;
  before(async () => (storage = await openTestStorage()));
  after(() => storage.close());

  const check = (...args) => fc.assert(fc.asyncProperty(...args), { seed: 7, numRuns: 60 });
  const newGraph = () => ({ agentId: `agent ${graphs++}`, layer: AGENT_WIDE });

  function merge(graph, { userId, day, isManual, items }, index) {
    const time = `2024-01-0${day}T00:00:0${index}.000Z`;
    const source = { agentId: graph.agentId, runId: isManual ? null : `run ${index}`, sessionId: 's', userId, time };
    const request = { graph, source, speaker: { userId, name: null }, items: parseItems(items) };
    return storage.transaction((tx) => mergeGraph(storage, tx, { ...request, exclusiveRelations: EXCLUSIVE }));
  }

  async function graphOf(given) {
    const graph = newGraph();
    for (const [index, each] of given.entries()) await merge(graph, each, index);
    return graph;
  }

  async function contentOf(graph) {
    const request = { graph, sources: null, after: '' };
    return [(await exportEntities(storage, request)).records, (await exportRelationships(storage, request)).records];
  }

  it('is the same after merging twice as after merging once', () =>
    check(turns, async (given) => {
      const graph = await graphOf(given);
      const once = await contentOf(graph);
      const { counts } = await merge(graph, given.at(-1), given.length - 1);
      assert.deepEqual(await contentOf(graph), once);
      assert.deepEqual([counts.entities, counts.relationships, counts.updated, counts.ended], [0, 0, 0, 0]);
    }));

  it('has no dangling relationship after merges, a deletion and a withdrawal', () =>
    check(turns, name, async (given, deleted) => {
      const graph = await graphOf(given);
      await deleteNamedEntity(storage, { graph, name: deleted });
      await withdrawSources(storage, graph, { user_id: 'a' }, EXCLUSIVE);
      const ids = storage.db.selectFrom('_am_entities').select('id');
      const dangling = storage.db
        .selectFrom('_am_relationships')
        .select('id')
        .where((eb) => eb('source_id', 'not in', ids).or('target_id', 'not in', ids));
      assert.deepEqual(await dangling.execute(), []);
      assert.doesNotMatch(JSON.stringify(await contentOf(graph)), /"(userId|speakerId)":"a"|user a/);
    }));

  it('has the newest home as the only current one, in whatever order the news is merged', () => {
    const moves = fc.uniqueArray(fc.tuple(fc.integer({ min: 1, max: 9 }), fc.constantFrom('Rome', 'Bern', 'Oslo')), {
      selector: ([day]) => day,
      minLength: 1,
    });
    return check(moves, async (given) => {
      const itemsOf = (target) => ({ relationships: [{ source: 'Sam', type: 'lives_in', target }] });
      const graph = await graphOf(given.map(([day, city]) => ({ userId: 'a', day, items: itemsOf(city) })));
      const current = await readRelationshipPage(storage, { graph, after: '', history: false });
      assert.deepEqual(
        current.map(({ target }) => target),
        [given.toSorted(([a], [b]) => b - a)[0][1]],
      );
    });
  });

  it('gives a block within its budget', () => {
    const note = fc.string({ unit: fc.constantFrom('<a', '\n', '🫖', 'word '), maxLength: 400, size: 'max' });
    return check(turns, note, fc.nat(1500), name, async (given, text, budget, query) => {
      const graph = await graphOf([
        ...given,
        { userId: 'a', day: 1, items: { entities: [{ name: 'Sam', properties: { text } }] } },
      ]);
      const request = { graph, query, recentText: '', speaker: { userId: 'a', name: null } };
      assert.ok((await graphBlock(storage, { ...request, budget })).text.length <= budget);
      assert.notEqual((await graphBlock(storage, { ...request, budget: 4000 })).text, '');
    });
  });

  it("shows no user another's layer", () => {
    const userIds = fc.uniqueArray(fc.constantFrom('a_b', 'a-b', 'a%b', 'A_B', 'a', 'a ', '', 'null', 'a\0'), {
      minLength: 2,
      maxLength: 3,
    });
    return check(userIds, turn, async (users, shared) => {
      const { agentId } = await graphOf([shared]);
      const graphFor = (userId) => ({ agentId, layer: { userId, sessionId: null } });
      for (const [index, userId] of users.entries()) {
        const items = { entities: [{ name: 'Sam', properties: { role: `private${index}` } }] };
        await merge(graphFor(userId), { userId, day: 1, items }, index);
      }
      for (const [index, userId] of users.entries()) {
        const request = { graph: graphFor(userId), speaker: { userId, name: null } };
        const block = await graphBlock(storage, { ...request, query: 'Sam', recentText: '', budget: 4000 });
        for (const text of [block.text, await relatedGraph(storage, { ...request, text: 'Sam' })]) {
          assert.deepEqual(text.match(/private\d/g), [`private${index}`]);
        }
      }
    });
  });
});
