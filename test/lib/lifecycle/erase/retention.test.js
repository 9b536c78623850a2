const assert = require('node:assert/strict');
const { eventually } = require('#harness/eventually');
const { extracting, query, teach } = require('#support/graph-helpers');
const { useAgent } = require('#support/use-rig');

const REMEMBERING = { persistentMemoryEnabled: true, recallEnabled: true };

describe('retention', () => {
  let rig;
  useAgent((started) => (rig = started));

  const daysAgo = (days) => new Date(Date.now() - days * 86_400_000).toISOString();
  const turn = (text, time, answerTime = time) => [
    { role: 'user', text, time },
    { role: 'assistant', text: 'ok', time: answerTime },
  ];

  it('deletes whole old turns and their search entries, and keeps the graph', async () => {
    const flow = { agent: REMEMBERING, action: { learn: true } };
    await rig.reset(flow);
    rig.server.script(extracting());
    const turns = [
      turn('I like tea.', daysAgo(9)),
      turn('On the edge', daysAgo(8), daysAgo(6)),
      turn('New', daysAgo(1)),
    ];
    await rig.act('messages.add', turns.flat());
    await rig.act('flush');
    await rig.deploy({ ...flow, memory: { retentionDays: '7' } });
    await eventually(async () => assert.deepEqual(await rig.act('recall', { query: 'tea' }), []));
    await rig.say('Hello');
    const withoutGapMarks = rig.heard.map((text) => text.replace(/^\[.* later, .*\]\n/, ''));
    assert.deepEqual(withoutGapMarks, ['On the edge', 'ok', 'New', 'ok', 'Hello']);
    assert.match(rig.prompt.system, /user likes tea/);
  });

  it("deletes the facts of a session left empty, but not a user's", async () => {
    await rig.reset();
    await rig.act('facts.set', { key: 'topic', value: 'birds' }, { sessionId: 'old' });
    await rig.deploy({ memory: { scope: 'user' } });
    await rig.act('facts.set', { key: 'name', value: 'Ada' }, { userId: 'a' });
    await rig.deploy({ memory: { scope: 'user', retentionDays: 0.00001 } });
    await eventually(async () => assert.deepEqual(await query(rig, 'select id from agent_events'), []));
    assert.deepEqual(await query(rig, 'select key from agent_facts'), [{ key: 'name' }]);
  });

  it('stops events, search entries and jobs from growing over 10,000 turns', async () => {
    const flow = { agent: REMEMBERING, memory: { retentionDays: 0.00001 } };
    await rig.reset(flow);
    rig.server.script(extracting());
    const tables = ['agent_events', '_am_turns', '_am_messages', '_am_scopes', '_am_text', '_am_jobs'];
    const rows = `select ${tables.map((table) => `(select count(*) from ${table})`).join(' + ')} as count`;
    for (let round = 0; round < 4; round++) {
      const turns = Array.from({ length: 2500 }, (_, n) => turn(`Turn ${n} of round ${round}`));
      await rig.act('messages.add', turns.flat(), { sessionId: round });
      await teach(rig, 'I like tea.', { sessionId: round });
    }
    await rig.nodeRed.deploy([]);
    await rig.deploy(flow);
    await eventually(async () => assert.equal(Number((await query(rig, rows))[0].count), 0), 60_000);
  });
});
