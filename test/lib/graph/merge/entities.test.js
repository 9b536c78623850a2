const assert = require('node:assert/strict');
const { deleteNamedEntity } = require('#lib/graph/edit/edit-graph');
const { withdrawRuns } = require('#lib/graph/merge/withdraw');
const { stating, useLab } = require('#support/graph-lab');

describe('entities and notes in a merge', () => {
  const lab = useLab();
  const names = async () => (await lab.read()).entities.map(({ name }) => name).sort();
  const entity = async (name) => (await lab.read()).entities.find((each) => each.name === name);
  const describing = (name, properties) => ({ entities: [{ name, properties }] });
  const JORDANS = {
    entities: [
      { name: 'Jordan', qualifier: 'country', type: 'place' },
      { name: 'Jordan', qualifier: 'colleague', type: 'person' },
    ],
  };
  const remove = (name) =>
    deleteNamedEntity(lab.storage, { graph: lab.graphOf({ userId: 'u', sessionId: null }), name });

  it('keeps namesakes apart, finds both by the bare name, and does not guess between them', async () => {
    await lab.learn({ ...JORDANS, ...stating('user|visited|Jordan (country)') });
    const { dropped } = await lab.learn(stating('user|likes|Jordan'));
    assert.match(dropped[0].reason, /may mean "Jordan \(\w+\)" or "Jordan \(\w+\)"/);
    assert.deepEqual(await names(), ['Jordan (colleague)', 'Jordan (country)', 'user']);
    assert.equal((await lab.query({ entity: 'jordan' })).subjects.length, 2);
    await assert.rejects(remove('Jordan'), /Say which/);
  });

  it("keeps a cousin with the speaker's name apart from the speaker", async () => {
    await lab.learn(
      { entities: [{ name: 'Sam', qualifier: 'cousin', type: 'person' }], ...stating('user|cousin_of|Sam') },
      { name: 'Sam' },
    );
    const [{ source, target }] = (await lab.read()).relationships;
    assert.deepEqual([source, target], ['Sam', 'Sam (cousin)']);
  });

  it('renames an entity, knows it by the old name too, and can take that back', async () => {
    await lab.learn(stating('Line 2|part_of|Plant'));
    await lab.learn({ renames: [{ from: 'Line 2', to: 'Packing line' }] });
    await lab.learn(describing('line 2', { speed: 4 }));
    const { aliases, properties } = await entity('Packing line');
    assert.deepEqual([await names(), aliases, properties], [['Packing line', 'Plant'], ['Line 2'], { speed: 4 }]);
    await withdrawRuns(lab.storage, lab.agentId, ['run 2'], () => []);
    assert.deepEqual([await names(), (await entity('Line 2')).aliases], [['Line 2', 'Plant'], []]);
  });

  it('removes a property with null, also against older news, and keeps one against a placeholder', async () => {
    await lab.learn(describing('Lena', { phone: '555', city: 'Graz' }));
    await lab.learn(describing('Lena', { phone: null, city: 'Unknown' }));
    await lab.learn(describing('Lena', { phone: '444' }), { time: '2024-01-01T00:00:00.000Z' });
    await lab.merge(describing('Lena', { city: 'n/a' }));
    assert.deepEqual((await entity('Lena')).properties, { city: 'Graz' });
  });

  it("understands a model's removal in another spelling, and its placeholder in another language", async () => {
    await lab.learn(describing('Lena', { phone_number: '555', city: 'Graz' }));
    await lab.learn(describing('Lena', { 'Phone number': null, city: 'Unbekannt' }));
    assert.deepEqual((await entity('Lena')).properties, { city: 'Graz' });
  });

  it('takes Turkish names in either case as one', async () => {
    await lab.learn({ entities: ['İzmir', 'izmir', 'IŞIK', 'ışık', 'Işık'].map((name) => ({ name })) });
    assert.deepEqual(await names(), ['IŞIK', 'İzmir']);
  });

  it('keeps an event for each date, and adds nothing when one is told twice', async () => {
    const changed = (time, text = 'The filter was changed') => ({
      notes: [{ kind: 'event', text, time, about: ['AHU 1'] }],
    });
    for (const time of ['2025-01-04', '2025-02', '2025-03-04'])
      assert.equal((await lab.learn(changed(time))).counts.notes, 1);
    assert.equal((await lab.learn(changed('2025-02', 'the filter was changed.'))).counts.notes, undefined);
    assert.deepEqual((await lab.read()).notes.map(({ time }) => time).sort(), ['2025-01-04', '2025-02', '2025-03-04']);
  });

  it('withdraws a wish by its text, and takes it up again', async () => {
    const wishes = async () => (await lab.read()).notes.map(({ text }) => text);
    for (const say of [(items) => lab.learn(items), (items) => lab.merge(items)]) {
      await say({ notes: [{ kind: 'wish', text: 'No emoji' }] });
      assert.deepEqual(await wishes(), ['No emoji']);
      assert.equal((await say({ notes: [{ kind: 'wish', ends: 'no emoji.' }] })).counts.ended, 1);
      assert.deepEqual(await wishes(), []);
    }
  });

  it('deletes with an entity the notes that are about it alone', async () => {
    const notes = [{ kind: 'event', text: 'Met', about: ['A', 'B'] }];
    await lab.merge({ entities: [{ name: 'A', observations: ['tall'] }, { name: 'B' }], notes });
    assert.deepEqual(await remove('A'), { entities: 1, relationships: 0, notes: 1 });
    assert.deepEqual(
      (await lab.read()).notes.map(({ text }) => text),
      ['Met'],
    );
  });
});
