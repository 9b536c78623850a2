const assert = require('node:assert/strict');
const { linksOf, stating, triple } = require('#support/graph-helpers');
const { assertError, useAgent } = require('#support/use-rig');

describe('a graph loaded by a flow', () => {
  let rig;
  useAgent((started) => (rig = started));
  beforeEach(() => rig.reset({ agent: { persistentMemoryEnabled: true } }));

  it('counts a merge, and the same merge changes nothing', async () => {
    const items = stating('Pump 7|located_in|Hall B', 'Pump 8|located in|hall b');
    assert.deepEqual(await rig.act('graph.merge', items), { entities: 3, relationships: 2, updated: 0, ended: 0 });
    assert.deepEqual(await rig.act('graph.merge', items), { entities: 0, relationships: 0, updated: 0, ended: 0 });
    assert.deepEqual(await rig.act('graph.delete', { name: 'PUMP 7' }), { entities: 1, relationships: 1 });
    assert.deepEqual(await linksOf(rig), ['Pump 8 located_in Hall B']);
  });

  it('refuses a list with a bad item whole, and names the item', async () => {
    const send = (payload) => rig.post('/memory', { action: 'graph.merge', payload });
    const good = triple('Pump 7|located_in|Hall B');
    assertError(await send({ relationships: [good, { source: 'A' }] }), 'invalid-input', /relationships\[1\]/);
    assertError(await send('Pump 7'), 'invalid-input', /entities, relationships/);
    assertError(await send({ entities: [{ name: 'x'.repeat(257) }] }), 'limit-exceeded', /256/);
    const large = { name: 'A', properties: { text: 'x'.repeat(32_000) } };
    assertError(await send({ entities: [large] }), 'limit-exceeded', /32,000/);
    assert.deepEqual((await rig.act('graph.get')).entities, []);
  });

  it('finds an entity among hundreds whose names start alike', async () => {
    const nameOf = (n) => `Plant North Line ${Math.floor(n / 20)} Pump ${n % 20}`;
    await rig.act(
      'graph.merge',
      stating(...Array.from({ length: 600 }, (_, n) => `${nameOf(n)}|serviced_by|Crew ${n}`)),
    );
    for (let n = 0; n < 600; n += 59) {
      const block = await rig.act('context', { query: `Who services ${nameOf(n)}?` });
      assert.match(block, new RegExp(`${nameOf(n)} serviced_by Crew ${n}\\b`));
    }
  });

  it('picks what bears on the question from a graph that does not fit', async () => {
    await rig.act('graph.merge', stating('Boiler|located_in|Cellar', 'Cellar|guarded_by|Rex'));
    await rig.act('graph.merge', stating(...Array.from({ length: 600 }, (_, n) => `Pump ${n}|feeds|Tank ${n}`)));
    const block = await rig.act('context', { query: 'Where is the boiler?' });
    assert.ok(block.length <= 4000);
    for (const line of [/Boiler located_in Cellar/, /Cellar guarded_by Rex/]) assert.match(block, line);
  });
});
