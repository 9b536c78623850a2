const assert = require('node:assert/strict');
const { useGraph } = require('#support/graph-driver');
const { stating, YEAR } = require('#support/graph-lab');

describe('dates, namesakes and notes in the panel', () => {
  const graph = useGraph();
  const get = (payload, msg) => graph.rig.act('graph.get', payload, msg);
  const turn = (way, { undo }) => graph.call(`graph/${way}`, { undo });
  const merge = async (name, into) =>
    graph.edit({ action: 'mergeEntities', id: await graph.idOf(name), intoId: await graph.idOf(into) });
  const periods = async (query) =>
    (await graph.call(`graph?${query}`)).relationships.map((r) => `${r.status} ${r.validFrom}..${r.validTo}`).sort();

  it('shows the graph as it stood on a day, and changes, clears and refuses dates', async () => {
    await graph.load(stating('Ann|lives_in|Graz', { validFrom: '2009' }));
    const [{ id, sourceId, targetId }] = (await graph.call('graph')).relationships;
    const { id: bern } = await graph.edit({ action: 'saveEntity', name: 'Bern' });
    const home = { action: 'saveRelationship', sourceId, type: 'lives_in', ended: false };
    const moved = await graph.edit({ ...home, targetId: bern, validFrom: '2015-03' });
    assert.deepEqual(
      [await periods('at=2010-05-01'), await periods('')],
      [['ended 2009..2015-03'], ['current 2015-03..null']],
    );
    const later = String(YEAR + 2);
    await graph.edit({ ...home, id: moved.id, targetId: bern, validFrom: later, key: 'flat' });
    assert.deepEqual(await periods('ended=true'), [`current 2009..${later}`, `future ${later}..null`]);
    assert.equal((await graph.call(`graph/relationships/${moved.id}`)).key, 'flat');
    await graph.edit({ ...home, id, targetId, validFrom: '2009', validTo: '2011' });
    assert.deepEqual(await periods('at=2011'), ['ended 2009..2011']);
    const refused = await graph.ask('graph/edits', { edit: { ...home, id, targetId, validTo: '2008' } });
    assert.match(refused.error.message, /validTo is before/);
    assert.match((await graph.ask('graph?at=2026-02-30')).error.message, /query\.at/);
  });

  it('gives an entity a qualifier, and knows it by its old name after a rename', async () => {
    await graph.load(stating('Kim|likes|tea'));
    await graph.edit({ action: 'saveEntity', id: await graph.idOf('Kim'), name: 'Kimberly', qualifier: 'neighbour' });
    await graph.learn('Kim likes jazz', stating('Kim|likes|jazz', { evidence: 'Kim likes jazz' }));
    assert.deepEqual((await graph.stored()).sentences, [
      'Kimberly (neighbour) likes jazz',
      'Kimberly (neighbour) likes tea',
    ]);
    assert.equal((await graph.entity('Kimberly (neighbour)')).qualifier, 'neighbour');
  });

  it('ends the older home when two people are merged, and undoes and redoes that', async () => {
    await graph.load(stating('Sam|lives_in|Rome'));
    await graph.rig.act('graph.merge', stating('Samuel|lives_in|Bern'));
    const done = await merge('Samuel', 'Sam');
    assert.deepEqual((await graph.stored()).sentences, ['Sam lives_in Bern']);
    await turn('undo', done);
    assert.deepEqual((await graph.stored()).sentences, ['Sam lives_in Rome', 'Samuel lives_in Bern']);
    await turn('redo', done);
    assert.deepEqual((await graph.stored()).sentences, ['Sam lives_in Bern']);
    assert.match((await graph.ask('graph/redo', { undo: done.undo })).error.message, /no longer be redone/);
  });

  it('undoes a merge after one of the two has spoken, and leaves them what they said', async () => {
    for (const [name, into] of [
      ['Ann', 'Bob'],
      ['Bob', 'Ann'],
    ]) {
      await graph.load(stating('Bob|likes|jazz'));
      const says = (thing) =>
        graph.learn(`I like ${thing}`, stating(`user|likes|${thing}`, { evidence: `I like ${thing}` }), {
          userId: 'a',
          userName: 'Ann',
        });
      await says('golf');
      const done = await merge(name, into);
      await says('tea');
      await turn('undo', done);
      assert.deepEqual((await graph.stored()).sentences, ['Ann likes golf', 'Ann likes tea', 'Bob likes jazz']);
    }
  });

  it('says how much a deletion took, and undoes it after a deploy', async () => {
    await graph.load(stating(...Array.from({ length: 121 }, (_, n) => `Pump ${n}|feeds|Tank`)));
    const done = await graph.edit({ action: 'deleteEntity', id: await graph.idOf('Tank') });
    assert.deepEqual(done.removed, { entities: 1, relationships: 121, notes: 0 });
    await graph.rig.deploy({ agent: { persistentMemoryEnabled: true } });
    await turn('undo', done);
    assert.equal((await get()).relationships.length, 121);
  });

  it('reaches every neighbour and every match, and finds a value', async () => {
    const pumps = Array.from({ length: 320 }, (_, n) => `Pump ${n}|feeds|Tank`);
    await graph.load({ entities: [{ name: 'Tank', properties: { serial: 'ZX-81' } }], ...stating(...pumps) });
    const id = await graph.idOf('Tank');
    const [some, all] = [await graph.call(`graph?around=${id}`), await graph.call(`graph?around=${id}:8`)];
    assert.deepEqual([some.moreNeighbours, all.moreNeighbours, all.entities.length], [{ [id]: 280 }, { [id]: 0 }, 321]);
    const last = await graph.call('graph/matches?q=pump&page=10');
    assert.deepEqual([last.total, last.entities.length], [320, 20]);
    assert.equal((await graph.call('graph/matches?q=zx-8')).entities[0].match, 'serial: ZX-81');
  });

  it('lists, adds, corrects and deletes notes, and undoes that', async () => {
    await graph.load({ entities: [{ name: 'AHU 1' }] });
    const event = { action: 'saveNote', kind: 'event', text: 'Filter changed', time: '2026-03-04', about: ['ahu 1'] };
    const { id } = await graph.edit(event);
    const wish = { action: 'saveNote', kind: 'wish', text: 'No emoji' };
    assert.match((await graph.ask('graph/edits', { edit: wish })).error.message, /belongs to someone/);
    await graph.edit({ ...wish, wisher: { userId: 'a' } });
    const texts = async (query) => (await graph.call(`graph/notes?${query}`)).notes.map(({ text }) => text);
    assert.deepEqual(
      [await texts('kind=wish'), await texts('q=FILTER'), await texts('at=2025')],
      [['No emoji'], ['Filter changed'], []],
    );
    const corrected = await graph.edit({ ...event, id, text: 'Belt changed' });
    assert.deepEqual(await texts(`entity=${await graph.idOf('AHU 1')}`), ['Belt changed']);
    assert.equal((await graph.call(`graph/notes/${corrected.id}`)).sources.length, 1);
    const deleted = await graph.edit({ action: 'deleteNote', id: corrected.id });
    assert.deepEqual(await texts('kind=event'), []);
    for (const done of [deleted, corrected]) await turn('undo', done);
    assert.deepEqual(await texts('kind=event'), ['Filter changed']);
  });
});
