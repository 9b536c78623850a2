const assert = require('node:assert/strict');
const { mergeInSteps } = require('#lib/graph/merge/merge-in-steps');
const { withdrawRuns } = require('#lib/graph/merge/withdraw');
const { expireNotes } = require('#lib/graph/store/expire-notes');
const { AGENT_WIDE } = require('#lib/memory/audience');
const { useLab } = require('#support/graph-lab');

const CHANGED = 'The filter was changed';
const event = (fields) => ({ notes: [{ kind: 'event', about: ['AHU 1'], ...fields }] });

describe('an event that was told wrongly', () => {
  const lab = useLab();
  const events = async (layer) => (await lab.read(layer)).notes.map(({ text, time }) => `${time} ${text}`).sort();

  for (const [by, method] of Object.entries({ 'a turn': 'learn', 'a flow': 'merge' })) {
    describe(`by ${by}`, () => {
      const say = (fields) => lab[method](event(fields));
      beforeEach(async () => {
        for (const time of ['2025-01-04', '2025-03-04']) await say({ text: CHANGED, time });
      });

      it('is the last told with that text, however often it is withdrawn', async () => {
        assert.equal((await say({ ends: 'the filter was changed.' })).counts.ended, 1);
        assert.equal((await say({ ends: CHANGED })).counts.ended, 0);
        assert.deepEqual(await events(), [`2025-01-04 ${CHANGED}`]);
      });

      it('is the one of the given date, or none', async () => {
        assert.equal((await say({ ends: CHANGED, time: '2025-02-04' })).counts.ended, 0);
        assert.equal((await say({ ends: 'The filter was cleaned' })).counts.ended, 0);
        await say({ ends: CHANGED, time: '2025-01-04' });
        assert.deepEqual(await events(), [`2025-03-04 ${CHANGED}`]);
      });

      it('gives way to the right text, in prompts and queries too', async () => {
        const correction = { ends: CHANGED, text: 'The belt was changed', time: '2025-03-04' };
        for (let round = 0; round < 2; round++) await say(correction);
        assert.deepEqual(await events(), [`2025-01-04 ${CHANGED}`, '2025-03-04 The belt was changed']);
        assert.equal((await lab.block('When was the filter changed?')).match(/filter/g).length, 1);
        for (const query of [{}, { entity: 'AHU 1' }]) assert.equal((await lab.query(query)).notes.length, 2);
      });

      it('is the one about the same thing, or of the date that its correction keeps', async () => {
        await say({ text: CHANGED, time: '2025-05-04', about: ['AHU 2'] });
        await say({ ends: CHANGED, text: 'The belt was changed', time: '2025-01-04' });
        await say({ ends: `${CHANGED} (about AHU 1)` });
        assert.deepEqual(await events(), ['2025-01-04 The belt was changed', `2025-05-04 ${CHANGED}`]);
      });

      it('is not replaced by itself with no date', async () => {
        await say({ ends: CHANGED, text: CHANGED });
        assert.deepEqual(await events(), [`2025-01-04 ${CHANGED}`]);
      });

      it('moves to the right date, and back', async () => {
        for (const time of ['2025-03-05', '2025-03-05', '2025-03-04']) {
          await say({ ends: CHANGED, text: CHANGED, time });
          assert.deepEqual(await events(), [`2025-01-04 ${CHANGED}`, `${time} ${CHANGED}`]);
        }
      });
    });
  }

  it('is back when the turn that withdrew it is forgotten', async () => {
    await lab.learn(event({ text: CHANGED, time: '2025-03-04' }));
    await lab.learn(event({ ends: CHANGED, text: 'The belt was changed' }));
    await withdrawRuns(lab.storage, lab.agentId, ['run 2'], () => []);
    assert.deepEqual(await events(), [`2025-03-04 ${CHANGED}`]);
  });

  it('is back in the same way after retention, if a flow stated it', async () => {
    await lab.merge(event({ text: CHANGED, time: '2025-03-04' }));
    await lab.learn(event({ ends: CHANGED }), { time: '2026-06-01T00:00:00.000Z' });
    const memory = { agentId: lab.agentId };
    await expireNotes({ storage: lab.storage, memory, cutoff: '2026-01-01T00:00:00.000Z', count() {} });
    await withdrawRuns(lab.storage, lab.agentId, ['run 2'], () => []);
    assert.deepEqual(await events(), [`2025-03-04 ${CHANGED}`]);
  });

  it('is none that was told later, when the withdrawal is learnt late', async () => {
    for (const time of ['2025-01-04', '2025-03-04']) await lab.learn(event({ text: CHANGED, time }));
    await lab.learn(event({ ends: CHANGED }), { time: '2025-06-15T12:01:30.000Z' });
    assert.deepEqual(await events(), [`2025-03-04 ${CHANGED}`]);
  });

  it('keeps its new date when a long list that corrects it is sent twice', async () => {
    await lab.merge(event({ text: CHANGED, time: '2025-03-04' }));
    const others = Array.from({ length: 199 }, (_, n) => ({ kind: 'event', text: `Round ${n} was walked` }));
    const lists = { notes: [...others, { kind: 'event', ends: CHANGED, text: CHANGED, time: '2025-03-05' }] };
    const merge = { graph: lab.graphOf({ userId: 'u', sessionId: null }), speaker: { userId: 'u', name: null } };
    for (const time of ['2025-07-01T00:00:00.000Z', '2025-07-02T00:00:00.000Z']) {
      const source = { agentId: lab.agentId, runId: null, userId: 'u', sessionId: 's', time };
      await mergeInSteps(lab.storage, { ...merge, source, lists, unread: [], exclusiveRelations: [] });
    }
    assert.deepEqual(
      (await lab.block('The filter?')).match(/.*filter.*/g).map((line) => /2025-03-\d+/.exec(line)[0]),
      ['2025-03-05'],
    );
  });

  it('may end in words that a prompt adds to others', async () => {
    const text = 'The pump stood still (about 3 hours)';
    await lab.learn(event({ text, time: '2025' }));
    await lab.learn(event({ ends: text }));
    assert.deepEqual(await events(), []);
  });

  for (const about of ['user', 'Graz']) {
    it(`is for its teller to withdraw, if it tells of them (about ${about})`, async () => {
      const text = 'The user broke a leg';
      await lab.learn(event({ text, time: '2025', about: [about] }), { userId: 'ann', layer: AGENT_WIDE });
      await lab.learn(event({ ends: text }), { userId: 'bob', layer: AGENT_WIDE });
      assert.deepEqual(await events(AGENT_WIDE), [`2025 ${text}`]);
      await lab.learn(event({ ends: text }), { userId: 'ann', layer: AGENT_WIDE });
      assert.deepEqual(await events(AGENT_WIDE), []);
    });
  }
});
