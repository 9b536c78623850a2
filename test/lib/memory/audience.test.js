const assert = require('node:assert/strict');
const { isDeepStrictEqual } = require('node:util');
const fc = require('fast-check');
const { AGENT_WIDE, audienceOf, holderOf } = require('#lib/memory/audience');

// Few ids, so that sessions, users and the two kinds of id often meet.
const id = fc.constantFrom('a', 'b', '7', 'default', '~user:a', 'null');
const caller = fc.record({ sessionId: id, userId: fc.option(id) });
const scoping = fc.record({
  scope: fc.constantFrom('session', 'user'),
  graphScope: fc.constantFrom('auto', 'agent', 'user', 'session'),
});
const check = (...parts) => fc.assert(fc.property(...parts), { seed: 1, numRuns: 2_000 });

describe('an audience', () => {
  it("never reads another user's layer, or another session's", () => {
    check(scoping, caller, (settings, who) => {
      for (const { userId, sessionId } of audienceOf(settings, who).graph.reads) {
        assert.ok(userId === null || userId === who.userId);
        assert.ok(sessionId === null || sessionId === who.sessionId);
      }
    });
  });

  it('reads the layer that it writes, and the agent-wide one', () => {
    check(scoping, caller, (settings, who) => {
      const { writes, reads } = audienceOf(settings, who).graph;
      assert.deepEqual(reads[0], writes ?? AGENT_WIDE);
      assert.deepEqual(reads.at(-1), AGENT_WIDE);
    });
  });

  it('keeps two users apart under User scope, unless the graph is agent-wide', () => {
    check(scoping, caller, caller, ({ graphScope }, one, other) => {
      fc.pre(one.userId !== null && other.userId !== null && one.userId !== other.userId);
      const [a, b] = [one, other].map((who) => audienceOf({ scope: 'user', graphScope }, who));
      assert.notDeepEqual(a.holder, b.holder);
      assert.notDeepEqual(a.history, b.history);
      const readsTheOthers = b.graph.reads.some((layer) => isDeepStrictEqual(layer, a.graph.writes));
      assert.equal(readsTheOthers, graphScope === 'agent');
    });
  });

  it('gives all members of a session one history and one holder under Session scope', () => {
    const [a, b] = ['ann', null].map((userId) => audienceOf({ scope: 'session' }, { sessionId: 's', userId }));
    assert.deepEqual([a.holder, a.history], [b.holder, b.history]);
    assert.deepEqual(a.holder, { scope: 'session', id: 's' });
  });

  it('has no holder and no layer of its own under User scope with no user', () => {
    const audience = audienceOf({ scope: 'user' }, { sessionId: 's', userId: null });
    assert.equal(audience.graph.writes, null);
    assert.throws(() => holderOf(audience), { code: 'user-required' });
  });
});
