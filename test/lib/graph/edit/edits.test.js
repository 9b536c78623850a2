const assert = require('node:assert/strict');
const { HOME, OTHER_AGENT, triple, useGraph } = require('#support/graph-driver');
const { assertError } = require('#support/use-rig');

const fieldsOf = ({ name, type, aliases, properties }) => ({ name, type, aliases, properties });
const nested = (depth) => (depth === 0 ? 1 : [nested(depth - 1)]);

describe('editing a graph over HTTP', () => {
  const graph = useGraph();
  const save = (fields, layer) => graph.edit({ action: 'saveEntity', ...fields }, layer);
  const undo = (done, nodeId) => graph.ask('graph/undo', { undo: done.undo }, nodeId);
  const sentences = async () => (await graph.stored()).sentences;
  const everything = () => graph.rig.act('graph.get', { history: true });

  async function linking(source, type, target, more) {
    const [sourceId, targetId] = [await graph.idOf(source), await graph.idOf(target)];
    return { action: 'saveRelationship', sourceId, type, targetId, ended: false, ...more };
  }
  const link = async (...parts) => graph.edit(await linking(...parts));
  async function merging(name, into) {
    return { action: 'mergeEntities', id: await graph.idOf(name), intoId: await graph.idOf(into) };
  }

  it('adds and changes an entity, and the next prompt holds it', async () => {
    await graph.reset();
    const properties = { litres: 120, note: 'a\u0000b \ud800 🔥', parts: [{ lid: null }] };
    const { id } = await save({ name: '  Hot   tank ', type: 'Water Heater', aliases: ['Boiler'], properties });
    const added = await graph.entity('Hot tank');
    assert.deepEqual(fieldsOf(added), { name: 'Hot tank', type: 'water_heater', aliases: ['Boiler'], properties });
    assert.deepEqual([added.sources.length, added.sources[0].runId], [1, null]);

    const changed = { name: 'Boiler', type: 'device', aliases: ['Cylinder'], properties: { litres: 150 } };
    assert.equal((await save({ id, ...changed })).id, id);
    assert.deepEqual(fieldsOf(await graph.entity('Boiler')), { ...changed, aliases: ['Cylinder', 'Hot tank'] });
    await save({ id, ...changed });
    assert.deepEqual(await graph.call('graph/search?q=tank'), []);
    await graph.rig.say('How big is it?');
    assert.match(graph.rig.prompt.system, /Boiler.*150/);
  });

  it('adds, moves, ends, reopens and deletes a relationship', async () => {
    await graph.load(HOME);
    const before = await sentences();
    const { id } = await link('Switch', 'Mounted In', 'Kitchen', { properties: { height: 1.2 } });
    const read = () => graph.call(`graph/relationships/${id}`);
    assert.deepEqual(await sentences(), [...before, 'Switch mounted_in Kitchen']);
    assert.deepEqual((await read()).properties, { height: 1.2 });

    await link('Lamp', 'lights', 'Kitchen', { id });
    assert.deepEqual(await sentences(), ['Lamp lights Kitchen', ...before]);
    assert.equal((await graph.entity('Switch')).connections, 1);
    await link('Lamp', 'lights', 'Kitchen', { id, ended: true });
    assert.deepEqual(await sentences(), before);
    assert.notEqual((await read()).validTo, null);
    await link('Lamp', 'lights', 'Kitchen', { id });
    assert.equal((await read()).validTo, null);
    await graph.edit({ action: 'deleteRelationship', id });
    assertError(await graph.ask(`graph/relationships/${id}`), 'not-found');
  });

  it('ends the older place when a new one is entered', async () => {
    await graph.load(HOME);
    await save({ name: 'Hall' });
    await link('Lamp', 'located in', 'Hall');
    assert.deepEqual(await sentences(), ['Lamp located_in Hall', 'Switch controls Lamp']);
    assert.equal((await everything()).relationships.length, 3);
  });

  it('merges entities with their relationships, properties and names', async () => {
    await graph.load(HOME);
    await graph.learn('The light is a blue 5 watt lamp in the kitchen, with a bulb.', {
      entities: [{ name: 'Light', type: 'fixture', properties: { watts: 5, colour: 'blue' } }],
      relationships: ['located_in Kitchen', 'uses Bulb', 'is Lamp'].map((end) => triple('Light', ...end.split(' '))),
    });
    await graph.edit(await merging('Light', 'Lamp'));
    const merged = { name: 'Lamp', type: 'device', aliases: ['Light'], properties: { watts: 9, colour: 'blue' } };
    assert.deepEqual(fieldsOf(await graph.entity('Lamp')), merged);
    assert.deepEqual(await sentences(), ['Lamp located_in Kitchen', 'Lamp uses Bulb', 'Switch controls Lamp']);

    await graph.learn('The light has a shade.', { relationships: [triple('Light', 'has', 'Shade')] });
    assert.ok((await sentences()).includes('Lamp has Shade'));
  });

  it('never merges two users', async () => {
    await graph.reset();
    for (const userId of ['a', 'b']) {
      await graph.learn('I like tea.', { relationships: [triple('user', 'likes', 'Tea')] }, { userId });
    }
    assertError(await graph.ask('graph/edits', { edit: await merging('user a', 'user b') }), 'invalid-input', /users/);
  });

  it('undoes every kind of edit exactly, latest first, and each once', async () => {
    await graph.load(HOME);
    await graph.learn('The lamp uses a bulb.', { relationships: [triple('Lamp', 'uses', 'Bulb')] });
    const [lamp, [control]] = [await graph.idOf('Lamp'), (await graph.entity('Switch')).outgoing];
    const edits = [
      () => save({ name: 'Hall', type: 'room' }),
      () => link('Lamp', 'located_in', 'Hall'),
      () => save({ id: lamp, name: 'Light', aliases: ['Lamp'], properties: { lumens: 800 } }),
      () => link('Switch', 'dims', 'Bulb', { id: control.id, ended: true }),
      async () => graph.edit(await merging('Bulb', 'Light')),
      () => graph.edit({ action: 'deleteRelationship', id: control.id }),
      () => graph.edit({ action: 'deleteEntity', id: lamp }),
    ];
    const snapshot = async () => [await everything(), await graph.call(`graph/entities/${lamp}?ended=true`)];
    const steps = [];
    for (const edit of edits) steps.unshift({ before: await snapshot(), done: await edit() });
    assert.deepEqual(await graph.stored(), { names: ['Hall', 'Kitchen', 'Switch'], sentences: [] });
    for (const { before, done } of steps) {
      assert.deepEqual(await undo(done), {});
      assert.deepEqual(await snapshot(), before);
      assertError(await undo(done), 'invalid-input', /no longer/);
    }
  });

  it('refuses an undo that would lose or clash with what came later', async () => {
    await graph.load(HOME);
    const added = await save({ name: 'Hall' });
    const deleted = await graph.edit({ action: 'deleteEntity', id: await graph.idOf('Switch') });
    await graph.learn('A switch is in the hall.', { relationships: [triple('Switch', 'located_in', 'Hall')] });
    const before = await everything();
    for (const done of [added, deleted]) assertError(await undo(done), 'invalid-input', /has changed since/);
    assert.deepEqual(await everything(), before);
  });

  it('never brings back by undo what was forgotten', async () => {
    await graph.reset();
    await graph.learn('I own a Vespa.', { entities: [{ name: 'Vespa' }] }, { userId: 'a' });
    const deleted = await graph.edit({ action: 'deleteEntity', id: await graph.idOf('Vespa') });
    await graph.call('forget', { userId: 'a' });
    assertError(await undo(deleted), 'invalid-input', /no longer/);
    assert.deepEqual((await graph.stored()).names, []);
  });

  it('keeps edits and their undo to one layer of one agent', async () => {
    await graph.load(HOME, { agent: { graphScope: 'user' }, nodes: OTHER_AGENT });
    const before = await everything();
    const kettle = await save({ name: 'Kettle' }, { userId: 'a' });
    const [[{ id }], lamp] = [(await graph.entity('Lamp')).outgoing, await graph.idOf('Lamp')];
    const edits = [
      { action: 'saveEntity', id: lamp, name: 'Torch' },
      { action: 'deleteEntity', id: lamp },
      { action: 'deleteRelationship', id },
      { action: 'mergeEntities', id: lamp, intoId: kettle.id },
      { action: 'saveRelationship', sourceId: kettle.id, type: 'near', targetId: lamp, ended: false },
    ];
    for (const edit of edits) {
      assertError(await graph.ask('graph/edits', { userId: 'a', edit }), 'invalid-input', /no longer/);
      assertError(await graph.ask('graph/edits', { edit }, 'other'), 'invalid-input', /no longer/);
    }
    assertError(await undo(kettle, 'other'), 'invalid-input');
    assert.deepEqual(await everything(), before);
    assert.deepEqual((await graph.stored({ userId: 'a' })).names, ['Kettle']);
  });

  it('refuses bad edits with their cause, and stores nothing', async () => {
    await graph.load(HOME);
    const before = await everything();
    const entity = (fields) => ({ action: 'saveEntity', name: 'Oven', ...fields });
    const refusals = [
      [undefined, /edit/],
      [{ action: 'rename' }, /action/],
      [{ action: 'deleteEntity' }, /id/],
      [{ action: 'deleteEntity', id: "' or 1=1" }, /id/],
      [entity({ name: 7 }), /name/],
      [entity({ name: ' \u200b ' }), /blank/],
      [entity({ name: 'LAMP' }), /already names the entity "Lamp"/],
      [entity({ aliases: ['kitchen'] }), /already names the entity "Kitchen"/],
      [entity({ aliases: [{}] }), /aliases/],
      [entity({ properties: 'hot' }), /properties/],
      [entity({ properties: { ' ': 1 } }), /blank/],
      [await merging('Lamp', 'Lamp'), /itself/],
      [await linking('Lamp', '?!', 'Kitchen'), /letter or digit/],
      [await linking('Lamp', 'located in', 'Kitchen'), /already/],
      [await linking('Lamp', 'lights', 'Kitchen', { ended: 'soon' }), /ended/],
    ];
    for (const [edit, cause] of refusals) {
      const answer = await graph.ask('graph/edits', { edit });
      assertError(answer, 'invalid-input', cause);
      assert.equal(answer.status, 400);
    }
    assertError(await graph.ask('graph/edits', { userId: {}, edit: entity() }), 'invalid-input', /user id/);
    assertError(await graph.ask('graph/undo', {}), 'invalid-input', /undo/);
    assertError(await graph.ask('graph/edits', { edit: entity() }, 'nobody'), 'not-deployed');
    assert.deepEqual(await everything(), before);
  });

  it('takes an entity at each limit, and refuses one just past it', async () => {
    await graph.reset();
    const limits = [
      [256, (size) => ({ name: 'n'.repeat(size) })],
      [256, (size) => ({ name: 'Aliased', aliases: ['a'.repeat(size)] })],
      [32_000, (size) => ({ name: 'Long', properties: { k: 'v'.repeat(size - '{"k":""}'.length) } })],
      [64, (depth) => ({ name: 'Deep', properties: { pit: nested(depth - 1) } })],
    ];
    for (const [limit, fields] of limits) {
      const answer = await graph.ask('graph/edits', { edit: { action: 'saveEntity', ...fields(limit + 1) } });
      assertError(answer, 'limit-exceeded', new RegExp(limit.toLocaleString('en-US')));
      await save(fields(limit));
    }
    assert.equal((await graph.stored()).names.length, limits.length);

    const before = await everything();
    assertError(await graph.ask('graph/edits', { edit: await merging('Deep', 'Long') }), 'limit-exceeded', /32,000/);
    const bottomless = `{"edit":{"action":"saveEntity","name":"Pit","properties":{"k":${'['.repeat(20_000)}${']'.repeat(20_000)}}}}`;
    assertError(await graph.postText('graph/edits', bottomless), 'limit-exceeded', /64/);
    assert.deepEqual(await everything(), before);
  });

  it('masks a key that is typed into a property', async () => {
    await graph.reset();
    await save({ name: 'Router', properties: { note: `use sk-proj-${'a'.repeat(30)}` } });
    assert.deepEqual((await graph.entity('Router')).properties, { note: 'use [redacted]' });
  });

  it('lets extraction add to what a person entered, but never delete, rename or retype it', async () => {
    await graph.reset();
    await save({ name: 'ACME', type: 'supplier', aliases: ['Acme Ltd'], properties: { city: 'Leeds' } });
    await save({ name: 'Pump', type: 'machine' });
    const { id } = await link('ACME', 'supplies', 'Pump');
    await graph.learn('acme, or Acme Corp, is a York customer with 40 staff. Acme Ltd supplies no pump now.', {
      entities: [
        { name: 'acme', type: 'customer', properties: { city: 'York', staff: 40 } },
        { name: 'Acme Corp', type: 'company', sameAs: 'ACME' },
        { name: 'Pump', type: 'product', sameAs: 'ACME' },
      ],
      retractions: [triple('Acme Ltd', 'supplies', 'Pump')],
    });
    assert.deepEqual(fieldsOf(await graph.entity('ACME')), {
      name: 'ACME',
      type: 'supplier',
      aliases: ['Acme Corp', 'Acme Ltd'],
      properties: { city: 'Leeds', staff: 40 },
    });
    assert.equal((await graph.entity('Pump')).type, 'machine');
    const { type, validTo } = await graph.call(`graph/relationships/${id}`);
    assert.deepEqual([type, validTo !== null], ['supplies', true]);
  });

  it("keeps a person's corrections to a learnt entity, also when its teller is forgotten", async () => {
    await graph.reset();
    const heard = { entities: [{ name: 'Rex', type: 'person', properties: { age: 30 } }] };
    await graph.learn('Rex is 30.', heard, { userId: 'a' });
    const corrected = { name: 'Rex the dog', type: 'pet', aliases: ['Rex'], properties: { age: 3 } };
    await save({ id: await graph.idOf('Rex'), ...corrected });
    await graph.learn('Rex is 30.', heard, { userId: 'a' });
    assert.deepEqual((await everything()).entities.map(fieldsOf), [corrected]);
    await graph.call('forget', { userId: 'a' });
    assert.deepEqual((await everything()).entities.map(fieldsOf), [corrected]);
  });
});
