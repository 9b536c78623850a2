const assert = require('node:assert/strict');
const { useGraph } = require('#support/graph-driver');

const FOR_ALL = { agent: { learn: false }, memory: { graphScope: 'agent' } };
const WORDS = { a: ['Kiln', 'machine'], b: ['Oven', 'furnace'], c: ['Stove', 'heater'] };
/** Who speaks in each turn. Only b's first turn comes before c's. */
const SPEAKERS = [...'a'.repeat(700), 'b', ...'cab'.repeat(600)];

const timeOf = (turn) => new Date(Date.UTC(2020, 0, 1, 0, turn)).toISOString();
function mentionsIn(turn, userId, [name, type] = WORDS[userId]) {
  const source = { agentId: 'agent', runId: `turn ${turn}`, sessionId: 's', userId, time: timeOf(turn) };
  return Object.entries({ existence: name, type }).map(([aspect, value]) => ({ aspect, name: '', value, source }));
}
const CLAIMS = SPEAKERS.flatMap((userId, turn) => mentionsIn(turn, userId));

describe('an entity that thousands of turns spoke of', () => {
  const graph = useGraph();

  async function load({ claims = CLAIMS, speakerId = null, userId = null, flow = FOR_ALL } = {}) {
    await graph.reset(flow);
    const entity = (id, name, own) => {
      const layer = { userId, sessionId: null };
      return { id, agentId: 'agent', layer, name, speakerId: id === 'm' ? speakerId : null, claims: own };
    };
    const small = (id, name) => entity(id, name, mentionsIn(0, 'c', [name, 'room']));
    const file = await graph.rig.act('export', { all: true });
    file.graph.entities = [small('a', 'Attic'), entity('m', 'Kiln', claims), small('z', 'Yard')];
    await graph.rig.act('import', file);
    return file;
  }
  const exported = async () => (await graph.rig.act('export', { all: true })).graph.entities;
  async function stored() {
    const { name, type, aliases, properties } = await graph.call('graph/entities/m');
    return { name, type, aliases, properties };
  }
  const plain = (name, type) => ({ name, type, aliases: [], properties: {} });

  it('is imported and exported whole, between its neighbours, and once only', async () => {
    const file = await load();
    await graph.rig.act('import', file);
    const claimsById = (entities) => entities.map(({ id, claims }) => [id, claims]);
    assert.deepEqual(claimsById(await exported()), claimsById(file.graph.entities));
  });

  it('gets the type of its first mention, wherever the file has that', async () => {
    await load({ claims: [...CLAIMS, ...mentionsIn(-1, 'a', ['Kiln', 'dryer'])] });
    assert.equal((await stored()).type, 'dryer');
  });

  it('becomes what the others said when a user, and then one turn, is forgotten', async () => {
    await load();
    await graph.rig.act('forget', { userId: 'a' });
    assert.deepEqual(await stored(), plain('Oven', 'furnace'));
    await graph.rig.act('forget', { runIds: ['turn 700'] });
    assert.deepEqual(await stored(), plain('Oven', 'heater'));
    const left = CLAIMS.filter(({ source }) => source.userId !== 'a' && source.runId !== 'turn 700');
    assert.deepEqual((await exported())[1].claims, left);
  });

  it('stays its speaker while one of their turns is left, between those of others', async () => {
    const claims = SPEAKERS.flatMap((_, turn) => mentionsIn(turn, [900, 901].includes(turn) ? 'b' : 'a', WORDS.a));
    await load({ claims, speakerId: 'b' });
    await graph.rig.act('forget', { runIds: ['turn 900'] });
    assert.equal((await exported())[1].speakerId, 'b');
    await graph.rig.act('forget', { runIds: ['turn 901'] });
    assert.equal((await exported())[1].speakerId, null);
  });

  it('is edited, and each edit undone, with no source lost', async () => {
    await load();
    const before = plain('Kiln', 'machine');
    for (const [edit, after] of [
      [{ properties: { heat: 900 } }],
      [{ type: '' }, { type: 'thing' }],
      [{ name: 'Dryer' }, { name: 'Dryer', aliases: ['Kiln'] }],
    ]) {
      const { undo } = await graph.edit({ action: 'saveEntity', id: 'm', ...before, ...edit });
      assert.deepEqual(await stored(), { ...before, ...(after ?? edit) });
      assert.equal((await exported())[1].type, (await stored()).type);
      await graph.call('graph/undo', { undo });
      assert.deepEqual(await stored(), before);
      assert.deepEqual((await exported())[1].claims, CLAIMS);
    }
  });

  it('keeps its old name while any turn that used it is left', async () => {
    await load();
    await graph.edit({ action: 'saveEntity', id: 'm', ...plain('Dryer', 'machine') });
    await graph.rig.act('forget', { runIds: ['turn 0', `turn ${SPEAKERS.lastIndexOf('a')}`] });
    assert.deepEqual((await stored()).aliases, ['Kiln']);
  });

  it('leaves no claim behind when it is deleted, or the owner of its layer forgotten', async () => {
    const layers = async () => (await graph.call('graph/layers')).layers.map(({ userId }) => userId);
    const own = { userId: 'a', flow: { agent: { learn: false }, memory: { scope: 'user' } } };
    await load(own);
    assert.deepEqual(await layers(), [null, 'a']);
    for (const name of ['Kiln', 'Attic', 'Yard'])
      assert.equal((await graph.rig.act('graph.delete', { name }, { userId: 'a' })).entities, 1);
    assert.deepEqual(await layers(), [null]);
    await load(own);
    await graph.rig.act('forget', { userId: 'a' });
    assert.deepEqual(await layers(), [null]);
  });
});
