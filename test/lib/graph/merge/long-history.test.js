const assert = require('node:assert/strict');
const { editGraph } = require('#lib/graph/edit/edit-graph');
const { undoEdit } = require('#lib/graph/edit/undo');
const { withdrawSources } = require('#lib/graph/merge/withdraw');
const { exportEntities, exportRelationships } = require('#lib/graph/store/export-layer');
const { GraphImport } = require('#lib/graph/store/import-layer');
const { EXCLUSIVE, stating, useLab } = require('#support/graph-lab');

const LAYER = { userId: 'u', sessionId: null };
const YEARS = Array.from({ length: 60 }, (_, n) => 1900 + n);
const [EVEN, ODD] = [0, 1].map((rest) => YEARS.filter((year) => year % 2 === rest));

const bayOf = (year) => `Bay ${year % 7}`;
const moves = (source, years) => ({
  relationships: years.map((year) => ({ source, type: 'located_in', target: bayOf(year), validFrom: String(year) })),
});
/** Each stay ends where the next begins. */
const stays = (years) => years.map((year, n) => `${bayOf(year)} ${year}..${years[n + 1] ?? ''}`).sort();

describe('a long history of an exclusive type', () => {
  const lab = useLab();
  const idOf = async (wanted) => (await lab.read()).entities.find(({ name }) => name === wanted).id;
  const edit = (change) =>
    editGraph(lab.storage, { graph: lab.graphOf(LAYER), exclusiveRelations: EXCLUSIVE, edit: change });

  /** Leaves the lab with an empty graph, and gives the way to import the one before into it. */
  async function exported() {
    const page = { graph: lab.graphOf(LAYER), sources: null, after: '' };
    const { records: entities } = await exportEntities(lab.storage, page);
    const { records: relationships } = await exportRelationships(lab.storage, page);
    lab.begin();
    const graphs = new GraphImport(lab.storage, new Set(relationships.map(({ id }) => id)));
    return () =>
      lab.storage.transaction(async (tx) => {
        await graphs.addEntities(tx, lab.graphOf(LAYER), entities);
        await graphs.addRelationships(tx, lab.graphOf(LAYER), relationships, EXCLUSIVE);
      });
  }

  it('is one chain in whichever order it is told', async () => {
    for (const years of [YEARS, YEARS.toReversed(), [...ODD, ...EVEN]]) {
      lab.begin();
      await lab.merge(moves('Forklift', years));
      assert.deepEqual(await lab.periods(), stays(YEARS));
    }
  });

  it('is woven into another when two entities are merged, and parted by undo', async () => {
    await lab.merge(moves('Forklift', EVEN));
    await lab.merge(moves('Truck', ODD));
    const { done } = await edit({ action: 'mergeEntities', id: await idOf('Forklift'), intoId: await idOf('Truck') });
    assert.deepEqual(await lab.periods(), stays(YEARS));
    await undoEdit(lab.storage, { done, exclusiveRelations: EXCLUSIVE });
    assert.deepEqual(await lab.periods(), [...stays(EVEN), ...stays(ODD)].sort());
  });

  it('closes its gaps when one of two tellers is forgotten', async () => {
    await lab.merge(moves('Forklift', EVEN), { userId: 'a' });
    await lab.merge(moves('Forklift', ODD), { userId: 'b' });
    await withdrawSources(lab.storage, lab.graphOf(LAYER), { user_id: 'b' }, EXCLUSIVE);
    assert.deepEqual(await lab.periods(), stays(EVEN));
  });

  it('takes in an imported one, whose later stays in a bay stay apart from the one that was open', async () => {
    await lab.merge(moves('Forklift', YEARS.slice(1)));
    const importAll = await exported();
    await lab.merge(moves('Forklift', YEARS.slice(0, 1)));
    await importAll();
    assert.deepEqual(await lab.periods(), stays(YEARS));
  });

  it('joins an imported stay to one that it meets only once that has ended', async () => {
    const rome = () => lab.learn(stating('Sam|lives_in|Rome'), { time: '2024-01-01T00:00:00.000Z' });
    await lab.learn(stating('Sam|lives_in|Oslo', { validFrom: '2010' }));
    await rome();
    const importAll = await exported();
    await rome();
    await importAll();
    assert.deepEqual(await lab.periods(), ['Oslo 2010..', 'Rome 2010..2010']);
  });
});
