const assert = require('node:assert/strict');
const { action, agent, exposed } = require('#harness/http-flows');
const { admin, extracting, teach } = require('#support/graph-helpers');
const { call } = require('#support/tool-helpers');
const { callsTools, useAgent } = require('#support/use-rig');

const GROUPS = { groupId: 'groupId', groupIdType: 'msg', groups: 'groups', groupsType: 'msg' };
const REMEMBERS = { persistentMemoryEnabled: true, recallEnabled: true, contextSize: 0 };
const ada = { userId: 'ada' };

describe('what a model was given', () => {
  let rig;
  useAgent((started) => (rig = started));

  async function givenTo({ agent: { runId } }, query = '') {
    const { sections } = await admin(rig, `agent/given/${runId}${query}`);
    return Object.fromEntries(sections.map((section) => [section.owner?.name ?? section.source, section]));
  }
  const textsOf = ({ items }) => items.map(({ text }) => text).join('\n');

  it('is listed by source, each piece with where it was learnt', async () => {
    await rig.reset({ memory: { scope: 'user' }, agent: REMEMBERS });
    rig.server.script(extracting({}, callsTools(call('memory_write', { key: 'drink', value: 'sencha' }))));
    const first = await teach(rig, 'I like Sencha.', ada);
    rig.server.script(extracting());
    await rig.act('facts.set', { key: 'room', value: 12 }, ada);
    await rig.act('documents.add', { name: 'tea.txt', content: 'Sencha is brewed at 70 degrees.' });
    const given = await givenTo(await rig.say('How is Sencha brewed?', ada));

    assert.equal(textsOf(given.facts), 'drink: sencha\nroom: 12');
    const [[written], [set]] = given.facts.items.map(({ origins }) => origins);
    assert.deepEqual([written.turn.runId, written.quote, set.turn], [first.agent.runId, 'I like Sencha.', undefined]);
    const likes = given.graph.items.find(({ ref }) => ref.kind === 'relationship');
    assert.match(likes.text, /likes Sencha/);
    assert.equal(likes.origins[0].quote, 'I like Sencha.');
    assert.match(textsOf(given.recall), /^user: I like Sencha/);
    assert.match(textsOf(given.documents), /70 degrees/);

    assert.equal((await givenTo(first, '?step=1')).facts, undefined);
    assert.equal(textsOf((await givenTo(first)).facts), 'drink: sencha');
  });

  it('counts what has changed since, and shows nothing of someone forgotten', async () => {
    await rig.reset({ memory: { scope: 'user' }, agent: { ...REMEMBERS, ...GROUPS }, action: GROUPS });
    rig.server.script(extracting());
    const bob = { userId: 'bob', groupId: 'family' };
    await teach(rig, 'I like Rooibos.', bob);
    await rig.act('facts.set', { key: 'tea', value: 'Rooibos' }, bob);
    await rig.act('facts.set', { key: 'room', value: 12 }, ada);
    const reply = await rig.say('Who likes Rooibos?', { ...ada, groups: ['family'] });
    const before = await givenTo(reply);
    for (const source of ['groupFacts', 'graph', 'recall']) assert.match(textsOf(before[source]), /Rooibos/);

    await rig.act('facts.set', { key: 'room', value: 13 }, ada);
    await rig.act('forget', { userId: 'bob' });
    const after = await givenTo(reply);
    assert.doesNotMatch(JSON.stringify(after), /rooibos|bob|room/i);
    assert.deepEqual([after.facts.count, after.groupFacts.count], [1, 1]);

    await rig.act('forget', ada);
    assert.equal((await admin(rig, `agent/given/${reply.agent.runId}`)).error.code, 'not-found');
  });

  it('names the agent that shared a piece', async () => {
    await rig.reset({
      nodes: [
        agent('plant', { memoryShares: [{ peerCanvasNodeId: 'agent', permission: 'read' }] }),
        action('plant-action', { agent: 'plant' }),
        exposed('/plant', 'plant-action'),
      ],
    });
    const relationships = [{ source: 'Pump 7', type: 'located_in', target: 'Hall B' }];
    await rig.act('graph.merge', { relationships }, {}, '/plant');
    const given = await givenTo(await rig.say('Where is Pump 7?'));
    assert.deepEqual(Object.keys(given), ['plant']);
    assert.match(textsOf(given.plant), /Pump 7 located.in Hall B/);
  });
});
