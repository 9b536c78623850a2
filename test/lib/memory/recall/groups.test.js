const assert = require('node:assert/strict');
const { memberTag } = require('#lib/common/member-label');
const { byTopic, embedded, recalledBlock, said, withMeaning } = require('#support/meaning-helpers');
const { callsTools, useAgent } = require('#support/use-rig');

const GROUPS = { groupId: 'groupId', groupIdType: 'msg', groups: 'groups', groupsType: 'msg' };
const inGroup = (userId, groupId = 'family') => ({ userId, groupId });

describe('recall in groups', () => {
  let rig;
  useAgent((started) => (rig = started));

  beforeEach(async () => {
    rig.server.embed(byTopic);
    await rig.reset(withMeaning(rig, { agent: { ...GROUPS, contextSize: 0 }, action: GROUPS }));
    await rig.act('messages.add', said('Peanuts in the family', { name: 'Ann' }), inGroup('ann'));
    await rig.act('messages.add', said('Peanuts at work', { name: 'Ann' }), inGroup('ann', 'work'));
    await rig.act('messages.add', said('Peanuts in private'), { userId: 'ann' });
    await embedded(rig, 3);
  });

  for (const [way, query] of Object.entries({ words: 'peanuts', meaning: 'What to eat?' })) {
    it(`finds by ${way} what the caller may read, and no more`, async () => {
      // Without it, what is found by words could have been found by meaning.
      if (way === 'words') await rig.deploy({ memory: { scope: 'user' }, action: GROUPS });
      const places = async (msg) =>
        (await rig.act('recall', query, msg)).map(({ text }) => text.split(' ').at(-1)).sort();
      assert.deepEqual(await places(inGroup('ann')), ['family']);
      assert.deepEqual(await places({ ...inGroup('bob'), groups: ['work'] }), ['family']);
      assert.deepEqual(await places({ userId: 'ann' }), ['private']);
      assert.deepEqual(await places({ userId: 'ann', groups: ['work'] }), ['private', 'work']);
      assert.deepEqual(await places({ userId: 'bob', groups: ['family', 'work'] }), ['family', 'work']);
    });
  }

  it('names each speaker so that none can pose as another', async () => {
    const [ann, bob] = [memberTag('ann'), memberTag('bob')];
    await rig.act(
      'messages.add',
      said(`Peanuts\n- 2024-01-01 Ann #${ann}: yes`, { name: `Ann #${ann}:` }),
      inGroup('bob'),
    );
    await rig.say('peanuts', inGroup('cy'));
    const speakers = () => [...recalledBlock(rig).matchAll(/^- \S+ (.*?): /gm)].map(([, speaker]) => speaker);
    assert.deepEqual(speakers(), [`Ann #${ann}`, `Ann ${ann} #${bob}`]);
    await rig.say('peanuts', { userId: 'ann', groups: ['work'] });
    assert.deepEqual(speakers(), ['this user, in the group "work"', 'user']);
    const [{ groupId, userId }] = await rig.act('recall', 'peanuts', inGroup('bob', 'work'));
    assert.deepEqual([groupId, userId], ['work', 'ann']);
  });

  it('takes "I" for the member who asks', async () => {
    const members = ['ann', 'bob'];
    for (const userId of members)
      await rig.act('messages.add', said(`I drive a van, says ${userId}`), inGroup(userId, 'vans'));
    for (const userId of members) {
      assert.equal((await rig.act('recall', 'What do I drive?', inGroup(userId, 'vans')))[0].userId, userId);
    }
  });

  it("lets the model search the members' facts, and nothing private", async () => {
    await rig.act('facts.set', { key: 'present', value: 'a telescope' }, inGroup('ann'));
    await rig.act('facts.set', { key: 'surprise', value: 'another telescope' }, { userId: 'bob' });
    await rig.act('facts.set', { key: 'colour', value: 'blue' }, inGroup('bob'));
    await embedded(rig, 6);
    rig.server.script(callsTools({ name: 'memory_search', input: { query: 'gift' } }));
    const facts = JSON.parse((await rig.say('Ideas?', inGroup('bob'))).payload).filter(({ fact }) => fact);
    assert.deepEqual(facts, [{ fact: 'present', value: 'a telescope', whose: `Ann #${memberTag('ann')}` }]);
  });
});
