const assert = require('node:assert/strict');
const { extracting, linksOf } = require('#support/graph-helpers');
const { assertNotStored } = require('#support/stored-text');
const { callsTools, useAgent } = require('#support/use-rig');

const ANN = { userId: 'ann' };
const GROUPS = { groupId: 'groupId', groupIdType: 'msg' };

describe('memory_forget', () => {
  let rig;
  useAgent((started) => (rig = started));

  beforeEach(async () => {
    const agent = { memoryTools: 'delete', persistentMemoryEnabled: true, recallEnabled: true, ...GROUPS };
    await rig.reset({ memory: { scope: 'user' }, agent, action: GROUPS });
    rig.server.script(
      extracting({}, (request) => {
        const [, about] = /Forget (.*)/.exec(request.lastUser) ?? [];
        return about ? callsTools({ name: 'memory_forget', input: { about } })(request) : 'ok';
      }),
    );
  });
  const asked = async (ids) =>
    (await rig.act('events.list', { method: 'agent.request', limit: 100 }, ids)).map(({ content }) => content.text);

  it('takes the turns with all the words, what was learnt from them and the turn that asked, but not its tokens', async () => {
    for (const text of ['I like zebrafink.', 'I like tea.']) await rig.say(text, ANN);
    await rig.act('flush');
    assert.match((await rig.say('Forget zebrafink', ANN)).payload, /Forgot 1 earlier turn,/);
    await rig.act('flush');
    assert.deepEqual(await asked(ANN), ['I like tea.']);
    assert.deepEqual(await linksOf(rig, ANN), ['user likes tea']);
    await assertNotStored(rig.storage, 'zebrafink');
    assert.equal((await rig.act('usage', ANN)).find(({ purpose }) => purpose === 'turn').calls, 4);
  });

  it("leaves other users' and other members' turns", async () => {
    const inGroup = (userId) => ({ userId, groupId: 'club' });
    for (const ids of [inGroup('ann'), inGroup('bob'), { userId: 'bob' }]) await rig.say(`Code of ${ids.userId}`, ids);
    assert.match((await rig.say('Forget code', inGroup('ann'))).payload, /Forgot 1 /);
    assert.deepEqual(await asked(inGroup('bob')), ['Code of bob']);
    assert.match((await rig.say('Forget code', ANN)).payload, /No earlier turn/);
    assert.deepEqual(await asked({ userId: 'bob' }), ['Code of bob']);
  });

  it('asks for something narrower past 20 matches', async () => {
    const turn = (n) => [
      { role: 'user', text: `parrot ${n}` },
      { role: 'assistant', text: 'ok' },
    ];
    await rig.act('messages.add', Array.from({ length: 21 }, (_, n) => turn(n)).flat(), ANN);
    assert.match((await rig.say('Forget parrot', ANN)).payload, /21 turns.*narrower/);
    assert.equal((await asked(ANN)).length, 22);
  });

  it('is offered only at the level delete', async () => {
    await rig.deploy({ agent: { memoryTools: 'write' } });
    await rig.say('Hello');
    assert.ok(!rig.prompt.tools.includes('memory_forget'));
  });

  it('lets the turn that asked store no fact afterwards', async () => {
    const forget = { name: 'memory_forget', input: { about: 'zebrafink' } };
    rig.server.script(callsTools(forget, { name: 'memory_write', input: { key: 'forgotten', value: 'zebrafink' } }));
    assert.match((await rig.say('Forget zebrafink', ANN)).payload, /Not stored/);
    await assertNotStored(rig.storage, 'zebrafink');
  });
});
