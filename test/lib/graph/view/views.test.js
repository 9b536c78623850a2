const assert = require('node:assert/strict');
const { HOME, OTHER_AGENT, triple, useGraph } = require('#support/graph-driver');
const { assertError } = require('#support/use-rig');

const namesOf = (entities) => entities.map(({ name }) => name);

describe('viewing a graph over HTTP', () => {
  const graph = useGraph();
  const search = async (q) => namesOf(await graph.call(`graph/search?${new URLSearchParams({ q })}`));

  it('gives a small graph whole, and ended relationships on request', async () => {
    await graph.load(HOME);
    await graph.learn('The lamp is in the hall now.', { relationships: [triple('Lamp', 'located_in', 'Hall')] });
    const { entities, relationships, totals } = await graph.call('graph');
    assert.deepEqual(totals, { entities: 4, relationships: 2 });
    assert.deepEqual(entities.map(({ name, type, connections }) => `${name} ${type} ${connections}`).sort(), [
      'Hall thing 1',
      'Kitchen room 0',
      'Lamp device 2',
      'Switch control 1',
    ]);
    assert.equal(relationships.length, 2);
    const ended = (await graph.call('graph?ended=true')).relationships.filter(({ validTo }) => validTo);
    assert.deepEqual(
      ended.map(({ targetId }) => targetId),
      [await graph.idOf('Kitchen')],
    );
  });

  it('gives the best-connected part of a big graph, a neighbourhood on request, and connections in pages', async () => {
    const spokes = Array.from({ length: 400 }, (_, n) => triple('Hub', 'feeds', `Machine ${n}`));
    await graph.load({ relationships: [triple('Ladder', 'kept_in', 'Shed'), ...spokes] });
    const part = await graph.call('graph');
    const ids = new Set(part.entities.map(({ id }) => id));
    assert.deepEqual(part.totals, { entities: 403, relationships: 401 });
    assert.equal(part.entities[0].name, 'Hub');
    assert.ok(ids.size < 403 && !namesOf(part.entities).includes('Shed'));
    assert.ok(part.relationships.every(({ sourceId, targetId }) => ids.has(sourceId) && ids.has(targetId)));
    assert.equal(part.relationships.length, ids.size - 1);
    const wider = await graph.call(`graph?around=${await graph.idOf('Ladder')}`);
    assert.deepEqual(namesOf(wider.entities.filter(({ id }) => !ids.has(id))).sort(), ['Ladder', 'Shed']);

    const fed = [];
    for (let page = 0, more = true; more; page++) {
      const hub = await graph.call(`graph/entities/${part.entities[0].id}?page=${page}`);
      fed.push(...hub.outgoing.map(({ other }) => other.name));
      more = hub.more;
    }
    assert.deepEqual(fed.sort(), spokes.map(({ target }) => target).sort());
  });

  it('shows each hub of a big graph with neighbours, where no hub is related to another', async () => {
    const leaves = Array.from({ length: 400 }, (_, n) => triple(`Hub ${n % 40}`, 'feeds', `Machine ${n}`));
    await graph.load({ relationships: leaves });
    const { entities, relationships } = await graph.call('graph');
    const related = new Set(relationships.flatMap(({ sourceId, targetId }) => [sourceId, targetId]));
    assert.ok(entities.length > 40);
    assert.deepEqual(namesOf(entities.filter(({ id }) => !related.has(id))), []);
  });

  it('searches names and aliases, best match first, and takes any text as text', async () => {
    await graph.load({
      entities: [
        { name: 'Café' },
        { name: '100%_pure' },
        { name: '東京タワー' },
        { name: 'Bar', aliases: ['Taproom'] },
      ],
      relationships: [triple('Old cafe', 'near', 'Cafeteria'), triple('Old cafe', 'near', 'Bar')],
    });
    assert.deepEqual(await search('CAFE'), ['Café', 'Cafeteria', 'Old cafe']);
    assert.deepEqual(await search('cafe old'), ['Old cafe']);
    assert.deepEqual(await search('tapr'), ['Bar']);
    assert.deepEqual(await search('東京'), ['東京タワー']);
    assert.deepEqual(await search('%'), ['100%_pure']);
    assert.equal((await search(''))[0], 'Old cafe');
    for (const text of ["'; --", '\\', '\u0000']) assert.deepEqual(await search(text), []);
  });

  it('names the turns that stated and ended a relationship, with their messages', async () => {
    await graph.reset();
    const likes = [triple('user', 'likes', 'Coffee')];
    await graph.learn('I like coffee.', { relationships: likes }, { userId: 'a', sessionId: 'monday' });
    await graph.learn('I gave up coffee.', { retractions: likes }, { userId: 'a', sessionId: 'friday' });
    const [{ id }] = (await graph.entity('Coffee')).incoming;
    const { sources } = await graph.call(`graph/relationships/${id}`);
    assert.deepEqual(
      sources.map(({ sessionId, states, message }) => [sessionId, states, message]),
      [
        ['friday', ['ending'], 'I gave up coffee.'],
        ['monday', ['existence'], 'I like coffee.'],
      ],
    );
  });

  it('lists and searches layers, and shows nothing of one in another', async () => {
    await graph.load(HOME, { agent: { graphScope: 'user' }, nodes: OTHER_AGENT });
    await graph.learn('A kettle.', { entities: [{ name: 'Kettle' }] }, { userId: 'First' });
    await graph.learn('An oven.', { entities: [{ name: 'Oven' }] }, { userId: 'second' });
    const layers = async (query) =>
      (await graph.call(`graph/layers${query}`)).layers.map(({ userId, entities }) => `${userId} ${entities}`);
    assert.deepEqual(await layers(''), ['null 3', 'First 1', 'second 1']);
    assert.deepEqual(await layers('?search=fir'), ['null 3', 'First 1']);

    const { id, outgoing } = await graph.entity('Lamp');
    assert.deepEqual(namesOf((await graph.call(`graph?userId=second&around=${id}`)).entities), ['Oven']);
    for (const path of [`graph/entities/${id}`, `graph/relationships/${outgoing[0].id}`]) {
      assertError(await graph.ask(`${path}?userId=second`), 'not-found');
      assertError(await graph.ask(path, undefined, 'other'), 'not-found');
    }
  });

  it('refuses a bad query', async () => {
    await graph.load(HOME);
    const tooMany = Array.from({ length: 31 }, (_, n) => n).join();
    const queries = ['ended=yes', 'around=a;b', `around=${tooMany}`, 'page=-1', 'q=a&q=b', 'userId=a&userId=b'];
    for (const query of queries) assertError(await graph.ask(`graph?${query}`), 'invalid-input');
    assertError(await graph.ask(`graph?userId=${'u'.repeat(257)}`), 'limit-exceeded', /256/);
    assertError(await graph.ask('graph/entities/%00'), 'not-found');
  });
});
