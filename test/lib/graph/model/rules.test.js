const assert = require('node:assert/strict');
const fc = require('fast-check');
const { entityFrom, relationshipFrom } = require('#lib/graph/model/claim-rules');
const { entityType } = require('#lib/graph/model/names');
const { valuesOf } = require('#lib/graph/model/records');
const { periodOf, statusAt } = require('#lib/graph/model/validity');
const { LineBudget } = require('#lib/graph/select/line-budget');
const { scoreLinks, weightInTime } = require('#lib/graph/select/rank-relationships');
const { Topic } = require('#lib/graph/select/topic');

const claim = (aspect, name, value, day, runId = `run ${day}`) => ({
  aspect,
  name,
  value,
  source: { runId, time: `2025-01-0${day}T12:00:00.000Z` },
});
const local = (...parts) => new Date(...parts).toISOString();
const holding = (stated, ...claims) =>
  relationshipFrom({ id: 'r', sourceId: 'a', type: 'works_at', targetId: 'b', key: '' }, [
    claim('existence', '', stated, 1, null),
    ...claims,
  ]);

describe("the graph's rules", () => {
  it('keep abbreviations whole in a type', () => {
    assert.deepEqual(['IoT gateway', 'pH sensor', 'SmartDevice'].map(entityType), [
      'iot_gateway',
      'ph_sensor',
      'smart_device',
    ]);
  });

  it('fold the same claims into the same entity in any order, with what a person entered on top', () => {
    const claims = [
      claim('existence', '', 'Line 2', 1),
      claim('name', '', 'Packing line', 2),
      claim('type', '', 'line', 1),
      claim('type', '', 'machine', 2),
      claim('property', 'speed', 4, 3),
      claim('property', 'speed', 5, 4),
      claim('property', 'owner', 'Ann', 1, null),
      claim('property', 'owner', 'Bob', 5),
      claim('property', 'phone', '5', 1),
      claim('removal', 'phone', null, 2),
    ];
    const shuffled = fc.shuffledSubarray(claims, { minLength: claims.length });
    const foldsAlike = fc.property(shuffled, (given) => {
      const { name, aliases, type, properties } = entityFrom({ id: 'e', name: 'Line 2', speakerId: null }, given);
      assert.deepEqual(
        [name, aliases, type.value, valuesOf(properties)],
        ['Packing line', ['Line 2'], 'line', { owner: 'Ann', speed: 5 }],
      );
    });
    fc.assert(foldsAlike, { seed: 7, numRuns: 50 });
  });

  it('let a period run from the first local instant of its start to the last of its end', () => {
    const job = holding({ from: '2009', to: '2012-06' });
    const times = [local(2008, 11, 31, 23, 59), local(2009, 0), local(2012, 5, 30, 23, 59), local(2012, 6)];
    assert.deepEqual(
      times.map((time) => statusAt(job, time)),
      ['future', 'current', 'current', 'ended'],
    );
    assert.deepEqual(periodOf(job), { validFrom: '2009', validTo: '2012-06' });
  });

  it('end a relationship at its earliest ending', () => {
    const job = holding(
      { to: '2030' },
      claim('ending', '2027-02', 'replaced', 2),
      claim('ending', '2028', 'replaced', 3),
    );
    assert.deepEqual([periodOf(job).validTo, job.validTo], ['2027-02', local(2027, 1)]);
  });

  it('weigh history by how the message bears on it', () => {
    const ended = holding({ to: '2012' });
    const weightOf = (query, named = []) =>
      weightInTime(ended, { topic: new Topic(query) }, new Set(named), local(2025, 5));
    const weights = ['What was my job before?', 'Where do I work?', 'Wo arbeite ich denn?', 'What is the time?'].map(
      (query) => weightOf(query),
    );
    assert.deepEqual(
      weights,
      [...new Set(weights)].sort((a, b) => b - a),
    );
    assert.deepEqual([weights.at(-1), weightOf('What is the time?', ['b'])], [0, weights[1]]);
  });

  it("rank outgoing before incoming, and keep a hub from crowding out another's link", () => {
    const hub = Array.from({ length: 60 }, (_, n) => ({ sourceId: 'hub', targetId: `x${n}` }));
    const [incoming, other] = [
      { sourceId: 'y', targetId: 'hub' },
      { sourceId: 'speaker', targetId: 'z' },
    ];
    const scores = scoreLinks(
      [incoming, ...hub, other],
      new Map([
        ['hub', 1],
        ['speaker', 0.8],
      ]),
      () => 1,
    );
    const ranked = [hub[0], other, hub.at(-1), incoming].map((link) => scores.get(link));
    assert.deepEqual(
      ranked,
      ranked.toSorted((a, b) => b - a),
    );
  });

  it('keep lines within their room, and cut none but an entity', () => {
    const line = fc.record({ kind: fc.constantFrom('entities', 'notes'), size: fc.nat(400), more: fc.nat(400) });
    const staysWithin = fc.property(fc.array(line), fc.nat(1000), fc.nat(100), (given, room, reserved) => {
      const lines = new LineBudget(room);
      for (const [id, { kind, size, more }] of given.entries())
        lines.offer({ kind, id, brief: `${id}`.padEnd(size), whole: `${id}`.padEnd(size + more) });
      lines.reserve(reserved);
      lines.complete();
      const taken = lines.inOrder();
      assert.ok(taken.reduce((sum, { shown }) => sum + shown.length + 1, 0) <= Math.max(0, room - reserved));
      assert.ok(taken.every(({ kind, shown, brief, whole }) => kind === 'entities' || [brief, whole].includes(shown)));
    });
    fc.assert(staysWithin, { seed: 7, numRuns: 200 });
  });
});
