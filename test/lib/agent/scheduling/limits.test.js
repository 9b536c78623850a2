const assert = require('node:assert/strict');
const { eventually } = require('#harness/eventually');
const { exposed, functionNode } = require('#harness/http-flows');
const { assertError, callsTools, gate, useAgent } = require('#support/use-rig');

describe('at the limits', () => {
  let rig;
  useAgent((started) => (rig = started));

  const nested = (depth) => Array.from({ length: depth }).reduce((inner) => [inner], 1);
  const setFact = (payload) => rig.post('/memory', { action: 'facts.set', payload });

  for (const [what, limit, attempt] of [
    ['a message', 1_000_000, (size) => rig.send('x'.repeat(size))],
    ['a session id', 256, (size) => rig.send('Hi', { sessionId: '语'.repeat(size) })],
    ['a user id', 256, (size) => rig.send('Hi', { userId: '语'.repeat(size) })],
    ['a fact key', 256, (size) => setFact({ key: 'k'.repeat(size), value: 1 })],
    ['a fact value', 32_000, (size) => setFact({ key: 'k', value: 'v'.repeat(size - 2) })],
    ['nesting in a fact', 64, (size) => setFact({ key: 'k', value: nested(size) })],
    ['nesting in a message', 64, (size) => rig.send(nested(size))],
    [
      'an entity name',
      256,
      (size) =>
        rig.post('/memory', {
          action: 'graph.merge',
          payload: { entities: [{ name: 'n'.repeat(size), type: 'thing' }] },
        }),
    ],
    [
      "an entity's properties",
      32_000,
      (size) =>
        rig.post('/memory', {
          action: 'graph.merge',
          payload: { entities: [{ name: 'n', type: 'thing', properties: { p: 'v'.repeat(size - 8) } }] },
        }),
    ],
  ]) {
    it(`${what} may be ${limit}, and no more`, async () => {
      await rig.reset();
      assertError(await attempt(limit + 1), 'limit-exceeded', new RegExp(limit.toLocaleString('en-US')));
      assert.deepEqual(await rig.act('events.list'), []);
      assert.equal((await attempt(limit)).error, undefined);
    });
  }

  it('one scope holds 10,000 facts, which may still be rewritten', async () => {
    await rig.reset();
    await rig.say('The counters do not count');
    await rig.act(
      'facts.set',
      Array.from({ length: 10_000 }, (_, key) => ({ key, value: 1 })),
    );
    assertError(
      await setFact([
        { key: 0, value: 2 },
        { key: 'more', value: 1 },
      ]),
      'limit-exceeded',
      /10,000/,
    );
    assert.equal((await rig.act('facts.get', { key: 0 })).value, 1);
    await rig.act('facts.set', { key: 0, value: 3 });
    rig.server.script(callsTools({ name: 'memory_write', input: { key: 'more', value: 1 } }));
    assert.match((await rig.say('One more')).payload, /^Error: .*10,000/);
  });

  it('1,000 turns may wait, and the next is busy', async () => {
    const flood =
      "return [Array.from({ length: msg.count }, () => ({ payload: 'waiting' })).concat({ ...msg, payload: 'last' })];";
    await rig.reset({
      agent: { context: 'none', memoryTools: 'off' },
      nodes: [functionNode('flood', flood, ['agent']), exposed('/flood', 'flood').slice(0, 2)],
    });
    const first = gate();
    rig.server.script(() => first);
    assertError(await rig.post('/flood', { count: 1001 }), 'busy', /1,000 turns waiting/);
    first.open('ok');
    await eventually(
      async () => assert.equal((await rig.act('facts.get', { key: '__usage' }))?.value.calls, 1001),
      200_000,
    );
  });
});
