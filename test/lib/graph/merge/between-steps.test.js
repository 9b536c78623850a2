const assert = require('node:assert/strict');
const { deleteNamedEntity, editGraph } = require('#lib/graph/edit/edit-graph');
const { withdrawSources } = require('#lib/graph/merge/withdraw');
const { entityFrom } = require('#lib/graph/model/claim-rules');
const { toClaim, toEntity } = require('#lib/graph/store/rows');
const { graphsTransfer } = require('#lib/graph/store/transfer-graphs');
const { useLab } = require('#support/graph-lab');

const LAYER = { userId: null, sessionId: null };
const TURNS = 1_600;

describe('between the steps of work on a much-mentioned entity', () => {
  const lab = useLab();
  let id;

  /** The first 1,500 turns are a's, and only they know a secret and the first type. */
  function claimsIn(turn) {
    const time = new Date(Date.UTC(2020, 0, 1, 0, turn)).toISOString();
    const source = { agentId: lab.agentId, runId: `t${turn}`, sessionId: 's', userId: turn < 1_500 ? 'a' : 'b', time };
    return [
      { aspect: 'existence', name: '', value: 'Kiln', source },
      { aspect: 'type', name: '', value: turn === 0 || turn === 700 ? 'dryer' : 'machine', source },
      ...(turn < 20 ? [{ aspect: 'property', name: `secret_${turn}`, value: 'PRIVATE', source }] : []),
    ];
  }

  const claimBy = (turn, aspect, value, name = '') => ({ aspect, name, value, source: claimsIn(turn)[0].source });

  function importKiln(storage = lab.storage, more = []) {
    id = `kiln${process.pid}x${lab.agentId.split(' ').at(-1)}`;
    const claims = Array.from({ length: TURNS }, (_, turn) => claimsIn(turn))
      .flat()
      .concat(more);
    const record = { id, ...lab.graphOf(LAYER), name: 'Kiln', speakerId: null, claims };
    return graphsTransfer.import(storage)['graph.entities'].apply([record], { memory: {} });
  }

  const pausingFor = (breathe) => ({ ...lab.storage, breathe });
  const forget = (sources, storage = lab.storage) => withdrawSources(storage, lab.graphOf(LAYER), sources, []);

  async function stored() {
    const { db } = lab.storage;
    const row = await db.selectFrom('_am_entities').selectAll().where('id', '=', id).executeTakeFirst();
    const claims = (await db.selectFrom('_am_claims').selectAll().where('subject_id', '=', id).execute()).map(toClaim);
    return { entity: row && toEntity(row), claims };
  }

  /** Gives the number of claims after each step. */
  async function checkedSteps(work) {
    const counts = [];
    async function check() {
      const { entity, claims } = await stored();
      if (entity) assert.deepEqual(entity, entityFrom(entity, claims));
      counts.push(claims.length);
    }
    await work(pausingFor(check));
    await check();
    return [...new Set(counts)];
  }

  it('it is always what its claims say, while it is imported, forgotten and deleted', async () => {
    const imported = await checkedSteps(importKiln);
    assert.ok(imported.length > 1 && imported.at(-1) === 3_220, String(imported));
    assert.deepEqual(await checkedSteps((storage) => forget({ runIds: ['t0', 't1599'] }, storage)), [3_215]);
    const forgotten = await checkedSteps((storage) => forget({ user_id: 'a' }, storage));
    assert.ok(forgotten.length > 2 && forgotten.at(-1) === 198, String(forgotten));
    await importKiln();
    const name = { graph: lab.graphOf(LAYER), name: 'Kiln' };
    const deleted = await checkedSteps((storage) => deleteNamedEntity(storage, name));
    assert.ok(deleted.length > 2 && deleted.at(-1) === 0, String(deleted));
  });

  it('a merge in the panel keeps nothing of a user who is being forgotten', async () => {
    await importKiln();
    const edit = (change) =>
      editGraph(lab.storage, { graph: lab.graphOf(LAYER), exclusiveRelations: [], edit: change });
    const oven = await edit({ action: 'saveEntity', name: 'Oven', type: '', aliases: [], properties: {} });
    let merged;
    const merge = () => (merged ??= edit({ action: 'mergeEntities', id: oven.id, intoId: id }));
    await forget({ user_id: 'a' }, pausingFor(merge));
    const left = await stored();
    assert.deepEqual(left.entity.aliases, ['Oven']);
    assert.doesNotMatch(JSON.stringify(left), /PRIVATE|dryer/);
  });

  it("forgetting one user costs an import nothing of another's", async () => {
    let forgotten;
    const storage = pausingFor(() => (forgotten ??= forget({ user_id: 'a' })));
    await importKiln(storage, [claimBy(1_550, 'alias', null, 'Big one')]);
    assert.equal((await forgotten).entities, 1);
    const { entity, claims } = await stored();
    assert.deepEqual([entity.name, entity.aliases], ['Kiln', ['Big one']]);
    assert.equal(claims.filter(({ source }) => source.userId === 'b').length, 201);
  });

  it('an import that renames the entity it joins leaves one entity, with its old name, however often it runs', async () => {
    const edit = { action: 'saveEntity', name: 'Kiln', type: '', aliases: [], properties: {} };
    const here = await editGraph(lab.storage, { graph: lab.graphOf(LAYER), exclusiveRelations: [], edit });
    for (const _ of [1, 2]) {
      assert.equal(await importKiln(lab.storage, [claimBy(1_599, 'name', 'Dryer')]), 0);
      id = here.id;
      const { entity, claims } = await stored();
      assert.deepEqual([entity.name, entity.aliases], ['Dryer', ['Kiln']]);
      assert.equal(claims.filter(({ aspect }) => aspect === 'type').length, TURNS);
    }
  });

  it('all pieces go to one entity, though an edit takes away the name by which the first found it', async () => {
    const save = (change) =>
      editGraph(lab.storage, {
        graph: lab.graphOf(LAYER),
        exclusiveRelations: [],
        edit: { action: 'saveEntity', name: 'Oven', type: 'oven', aliases: [], properties: {}, ...change },
      });
    const here = await save({ aliases: ['Kiln'] });
    let edited;
    assert.equal(await importKiln(pausingFor(() => (edited ??= save({ id: here.id })))), 0);
    id = here.id;
    assert.equal((await stored()).claims.filter(({ aspect }) => aspect === 'type').length, TURNS + 1);
  });
});
