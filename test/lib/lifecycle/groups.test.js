const assert = require('node:assert/strict');
const { eventually } = require('#harness/eventually');
const { extracting } = require('#support/graph-helpers');
const { storedText } = require('#support/stored-text');
const { call, returns } = require('#support/tool-helpers');
const { assertError, useAgent } = require('#support/use-rig');

const GROUPS = { groupId: 'groupId', groupIdType: 'msg', groups: 'groups', groupsType: 'msg' };
const REMEMBERING = { context: 'summary', contextSize: 2, recallEnabled: true, persistentMemoryEnabled: true };
const FLOW = { memory: { scope: 'user' }, agent: { ...GROUPS, ...REMEMBERING, tracePrompts: true }, action: GROUPS };
const ANN = { userId: 'ann', userName: 'Annika', groupId: -100 };
const BOB = { userId: 'bob', groupId: -100 };
const ANN_ELSEWHERE = { userId: 'ann', groupId: 'choir' };
/** What was said or set, by where. */
const MARKERS = {
  annInGroup: ['zebrafink', 'hazelnuts', 'annika'],
  bobInGroup: ['marzipan', 'shellfish'],
  ofGroup: ['thursdays'],
  annElsewhere: ['oboe'],
  ofOtherGroup: ['chapel'],
  annInPrivate: ['quinces'],
};
const ALL = Object.keys(MARKERS);

describe("a group's memory", () => {
  let rig, exported;
  useAgent((started) => (rig = started));

  function placesIn(text) {
    const found = (marker) => text.toLowerCase().includes(marker);
    const places = ALL.filter((place) => MARKERS[place].some(found));
    for (const place of places) assert.deepEqual(MARKERS[place].filter(found), MARKERS[place]);
    return places;
  }
  const stored = async () => placesIn(await storedText(rig.storage));
  const allBut = (...gone) => ALL.filter((place) => !gone.includes(place));
  const summary = () => rig.act('facts.get', { key: '__summary' }, BOB);

  async function fill() {
    await rig.reset(FLOW);
    rig.server.script(extracting({}, ({ system, lastUser }) => (system.includes('Current date') ? 'ok' : lastUser)));
    await rig.say('I like zebrafink.', ANN);
    for (const text of ['I like marzipan.', 'One', 'Two']) await rig.say(text, BOB);
    await rig.say('I like oboe.', ANN_ELSEWHERE);
    await rig.say('I like quinces.', { userId: 'ann' });
    await rig.say('What is new?', { userId: 'cy', groups: [-100, 'choir'] });
    await rig.act('facts.set', { key: 'allergy', value: 'hazelnuts' }, ANN);
    await rig.act('facts.set', { key: 'allergy', value: 'shellfish' }, BOB);
    await rig.act('facts.set', { key: 'meets', value: 'thursdays', forGroup: true }, { groupId: -100 });
    await rig.act('facts.set', { key: 'meets', value: 'chapel', forGroup: true }, { groupId: 'choir' });
    await rig.act('flush');
    assert.match(JSON.stringify(await summary()), /zebrafink/);
  }

  it('is exported whole, by member, and as part of each user', async () => {
    await fill();
    const placesOf = async (payload) => placesIn(JSON.stringify(await rig.act('export', payload)));
    assert.deepEqual(await placesOf({ groupId: -100 }), ['annInGroup', 'bobInGroup', 'ofGroup']);
    assert.deepEqual(await placesOf({ groupId: -100, userId: 'bob' }), ['bobInGroup']);
    assert.deepEqual(await placesOf({ userId: 'ann' }), ['annInGroup', 'annElsewhere', 'annInPrivate']);
    const route = `${rig.nodeRed.adminUrl}/agent-memory/agents/agent/export?groupId=-100`;
    exported = await (await fetch(route)).json();
    assert.deepEqual(exported, await rig.act('export', { groupId: '-100' }));
    assert.equal(exported.groupId, '-100');
  });

  it('is imported with its owners', async () => {
    await rig.reset(FLOW);
    await rig.act('import', exported);
    assert.deepEqual(await rig.act('export', { groupId: -100 }), exported);
    await rig.say('Hello', BOB);
    assert.match(rig.prompt.system, /Annika.*hazelnuts/);
  });

  it("loses one member's part, then all of that user, then the whole group, down to the files", async () => {
    await fill();
    await rig.act('forget', { groupId: -100, userId: 'ann' });
    assert.deepEqual(await stored(), allBut('annInGroup'));
    await rig.act('forget', { userId: 'ann' });
    assert.deepEqual(await stored(), ['bobInGroup', 'ofGroup', 'ofOtherGroup']);
    await rig.act('forget', { groupId: -100 });
    assert.deepEqual(await stored(), ['ofOtherGroup']);
  });

  it('gets a new summary once a user is forgotten', async () => {
    await fill();
    await rig.act('forget', { userId: 'ann' });
    assert.deepEqual(await stored(), allBut('annInGroup', 'annElsewhere', 'annInPrivate'));
    await rig.say('Three', BOB);
    await rig.act('flush');
    assert.match(JSON.stringify(await summary()), /marzipan/);
  });

  it('keeps its facts, but not its summary, when retention has taken its messages', async () => {
    await fill();
    await rig.deploy({ ...FLOW, memory: { scope: 'user', retentionDays: 1e-8 } });
    await eventually(async () => assert.deepEqual(await rig.act('events.list', {}, BOB), []));
    const { facts } = await rig.act('export', { groupId: -100 });
    const visible = facts.filter(({ key }) => !key.startsWith('__')).map(({ value }) => value);
    assert.deepEqual(visible, ['thursdays', 'hazelnuts', 'shellfish']);
    assert.equal(await summary(), null);
  });

  it('is never widened by an empty or doubtful id', async () => {
    await rig.reset(FLOW);
    const payloads = [
      { groupId: '' },
      { groupId: null, userId: 'ann' },
      { groupId: 'choir', userId: '' },
      { groupId: [1] },
    ];
    for (const action of ['forget', 'export'])
      for (const payload of payloads) assertError(await rig.post('/memory', { action, payload }), 'invalid-input');
    const both = { groupId: 'choir', sessionId: 'other' };
    assertError(await rig.post('/memory', { action: 'forget', payload: both }), 'invalid-input', /either/);
  });

  for (const name of ['Annika', undefined]) {
    it(`loses its summary with a member whose messages have expired (${name ?? 'no name'})`, async () => {
      await rig.reset(FLOW);
      rig.server.script(extracting({}, ({ lastUser }) => lastUser));
      const old = { role: 'user', text: 'I like zebrafink.', userId: 'ann', name, time: '2020-01-01T00:00:00Z' };
      const later = ['One', 'Two', 'Three', 'Four', 'Five'].map((text) => ({ role: 'user', text }));
      await rig.act('messages.add', [old, ...later], BOB);
      await rig.act('flush');
      await rig.deploy({ ...FLOW, memory: { scope: 'user', retentionDays: 30 } });
      const requests = () => rig.act('events.list', { method: 'agent.request' }, BOB);
      await eventually(async () => assert.equal((await requests()).length, later.length));
      assert.match(JSON.stringify(await summary()), /zebrafink/);
      await rig.act('forget', { userId: 'ann' });
      assert.doesNotMatch(await storedText(rig.storage), /zebrafink/);
    });
  }

  it("leaves nothing of a forgotten member in another's turn that waits for a review", async () => {
    const nodes = [returns('lamp', 'on', { approval: true })];
    await rig.reset({ ...FLOW, agent: { ...GROUPS, tools: ['lamp'] }, nodes });
    await rig.act('facts.set', { key: 'allergy', value: 'hazelnuts' }, ANN);
    rig.server.script(({ last }) => ({ toolCalls: [call(last.role === 'tool' ? 'lamp' : 'memory_read')] }));
    const { review } = await rig.say('Light, please', BOB);
    assert.match(rig.prompt.last.text, /hazelnuts/);
    await rig.act('forget', { userId: 'ann' });
    assert.doesNotMatch(await storedText(rig.storage), /hazelnuts/);
    rig.server.script(() => 'Done');
    assert.equal((await rig.post('/chat', { review: { id: review.id, approved: true } })).payload, 'Done');
    assert.doesNotMatch(JSON.stringify(rig.prompt.body), /hazelnuts/);
  });
});
