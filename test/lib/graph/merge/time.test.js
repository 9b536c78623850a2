const assert = require('node:assert/strict');
const { withdrawRuns } = require('#lib/graph/merge/withdraw');
const { EXCLUSIVE, retracting, stating, useLab, YEAR } = require('#support/graph-lab');

describe('relationships in time', () => {
  const lab = useLab();
  const withdraw = (runId) => withdrawRuns(lab.storage, lab.agentId, [runId], () => EXCLUSIVE);
  const NEXT = String(YEAR + 2);

  it('keeps a past home as history with its years, in either order', async () => {
    const news = [
      stating('user|lives_in|Bern'),
      stating('user|lives_in|Graz', { validFrom: '2009', validTo: '2012-06' }),
    ];
    for (const order of [news, news.toReversed()]) {
      lab.begin();
      for (const items of order) await lab.learn(items);
      assert.deepEqual(await lab.current(), ['Bern']);
      assert.deepEqual(await lab.periods(), ['Bern *..', 'Graz 2009..2012-06']);
    }
  });

  it('holds what ends in a later year, and not yet what begins in one', async () => {
    await lab.merge(stating('Ann|works_at|Acme', { validTo: NEXT }, 'Bob|works_at|Initech', { validFrom: NEXT }));
    assert.deepEqual(await lab.current(), ['Acme']);
  });

  it('lets a future move end the present home on its day', async () => {
    await lab.learn(stating('user|lives_in|Rome'));
    await lab.learn(stating('user|lives_in|Oslo', { validFrom: `${NEXT}-03-01` }));
    assert.deepEqual(await lab.current(), ['Rome']);
    const homesAt = async (at) => (await lab.query({ entity: 'user', at })).entities.map(({ name }) => name);
    assert.deepEqual([await homesAt(`${NEXT}-02-28`), await homesAt(`${NEXT}-03-01`)], [['Rome'], ['Oslo']]);
  });

  it('takes a plan that is called off as never true, and reopens what it would have ended', async () => {
    await lab.learn(stating('user|lives_in|Rome'));
    await lab.learn(stating('user|lives_in|Oslo', { validFrom: NEXT }));
    await lab.learn(retracting('user|lives_in|Oslo'));
    assert.deepEqual(await lab.periods(), ['Rome *..']);
  });

  it('lets a temporary stay lapse without ending what it interrupts', async () => {
    await lab.learn(stating('user|lives_in|Rome'));
    await lab.learn(stating('user|lives_in|Lyon', { validFrom: '2025-06-01', validTo: '2025-08-31' }));
    assert.deepEqual(await lab.periods(), ['Lyon 2025-06-01..2025-08-31', 'Rome *..']);
  });

  it('goes on from its own start when only its planned end is called off', async () => {
    const calledOff = { ...stating('user|works_at|Acme'), ...retracting('user|works_at|Acme', { wrong: true }) };
    await lab.learn(stating('user|works_at|Acme', { validFrom: '2020', validTo: NEXT }));
    await lab.learn(calledOff);
    assert.deepEqual(await lab.periods(), ['Acme 2020..']);
    await lab.learn(calledOff);
    assert.deepEqual(await lab.periods(), [], 'with no planned end, the retraction stands');
  });

  it('keeps two spells at one employer apart', async () => {
    await lab.learn(stating('user|works_at|Acme', { validFrom: '2010', validTo: '2012' }));
    await lab.learn(stating('user|works_at|Acme', { validFrom: '2020' }));
    await lab.learn(stating('user|works_at|Acme'));
    assert.deepEqual(await lab.periods(), ['Acme 2010..2012', 'Acme 2020..']);
  });

  it('shows nothing of what was wrong, until that correction is taken back', async () => {
    await lab.learn(stating('user|lives_in|Rome'));
    await lab.learn(stating('user|lives_in|Bern'));
    await lab.learn(retracting('user|lives_in|Bern', { wrong: true }));
    assert.deepEqual(await lab.periods(), ['Rome *..']);
    assert.doesNotMatch(await lab.block('Where did I live before? In Bern?'), /Bern/);
    await withdraw('run 3');
    assert.deepEqual(await lab.periods(), ['Bern *..', 'Rome *..*']);
  });

  it('takes a move as the new home, in any wording', async () => {
    for (const move of ['moved_to', 'has moved to', 'moved into', 'moved back to', 'is relocating to']) {
      lab.begin();
      await lab.learn(stating('user|lives_in|Rome'));
      await lab.learn(stating(`user|${move}|Bern`));
      assert.deepEqual([await lab.current(), await lab.current('lives_in')], [['Bern'], ['Bern']], move);
    }
  });

  it('keeps a place beside one that holds it, and ends both at a real move', async () => {
    for (const nesting of ['Hall B|part_of|Plant 1', 'Hall B|belongs_to|Plant 1', 'Plant 1|has|Hall B']) {
      lab.begin();
      await lab.learn(stating('Pump|located_in|Hall B', nesting));
      await lab.learn(stating('Pump|located_in|Plant 1'));
      assert.deepEqual(await lab.current('located_in'), ['Hall B', 'Plant 1'], nesting);
    }
    await lab.learn(stating('Pump|located_in|Depot'));
    assert.deepEqual(await lab.current('located_in'), ['Depot']);
  });

  it('keeps parallel relationships apart by key, and counts those that fall together', async () => {
    const cables = Array.from({ length: 23 }, (_, port) => ({
      source: `S${port % 5}`,
      type: 'cable',
      target: `T${port % 5}`,
      properties: { port },
    }));
    assert.deepEqual((await lab.merge({ relationships: cables })).counts, {
      entities: 10,
      relationships: 5,
      updated: 0,
      ended: 0,
      merged: 18,
    });
    lab.begin();
    await lab.merge({ relationships: cables.map((cable) => ({ ...cable, key: cable.properties.port })) });
    await lab.merge(retracting('S0|cable|T0', { key: 5 }));
    const ports = (await lab.read()).relationships.map(({ properties }) => properties.port);
    assert.deepEqual([ports.length, ports.includes(0), ports.includes(5)], [22, true, false]);
  });

  it('reopens the old home when the turn that told of the new one is taken back', async () => {
    await lab.learn(stating('user|lives_in|Rome'));
    await lab.learn({
      ...stating('user|lives_in|Bern', { validFrom: '2025-06' }),
      notes: [{ kind: 'event', text: 'Moved house' }],
    });
    assert.deepEqual(await withdraw('run 2'), { entities: 1, relationships: 1, notes: 1 });
    assert.deepEqual(await lab.periods(), ['Rome *..']);
  });
});
