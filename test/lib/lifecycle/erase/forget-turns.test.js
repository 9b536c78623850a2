const assert = require('node:assert/strict');
const { agent } = require('#harness/http-flows');
const { isExtraction } = require('#support/graph-helpers');
const { assertNotStored } = require('#support/stored-text');
const { assertError, callsTools, useAgent } = require('#support/use-rig');

describe('forgetting single turns', () => {
  let rig;
  useAgent((started) => (rig = started));

  const say = async (text, ids = { userId: 'a' }) => (await rig.say(text, ids)).agent.runId;
  const assertGone = (marker) => assertNotStored(rig.storage, marker);

  for (const scope of ['user', 'session']) {
    it(`takes them out of search, the summary and later traces, and leaves the rest (${scope} scope)`, async () => {
      const settings = { context: 'summary', contextSize: 2, recallEnabled: true, tracePrompts: true };
      await rig.reset({ memory: { scope }, agent: settings });
      rig.server.script(({ lastUser }) => (lastUser.includes('\n') ? lastUser.slice(-600) : 'ok'));
      await say('My parrot is green');
      const secret = await say('My code is zebrafink');
      for (const text of ['One', 'Two', 'Three']) await say(text);
      await rig.act('flush');
      const summary = () => rig.act('facts.get', { key: '__summary' }, { userId: 'a' });
      assert.match(JSON.stringify(await summary()), /zebrafink/);
      const order = async () =>
        (await rig.act('events.list', { limit: 1000 }, { userId: 'a' }))
          .filter(({ runId }) => runId !== secret)
          .map(({ id }) => id);
      const before = await order();

      const counts = await rig.act('forget', { runIds: [secret] });
      assert.ok(counts.events >= 3 && counts.facts === 1);
      await assertGone('zebrafink');
      assert.deepEqual(await order(), before);
      await say('Four');
      await rig.act('flush');
      assert.match(JSON.stringify(await summary()), /parrot is green/);
    });
  }

  it('takes the facts that they wrote, unless those were written again since', async () => {
    await rig.reset({ agent: { memoryTools: 'write' } });
    const write = (key, value) => ({ name: 'memory_write', input: { key, value } });
    rig.server.script(callsTools(write('code', 'zebrafink'), write('city', 'Rome')));
    const first = await say('Remember');
    rig.server.script(callsTools(write('city', 'Bern')));
    await say('I moved');
    await rig.act('forget', { runIds: [first] });
    assert.deepEqual(await rig.act('facts.list', {}, { userId: 'a' }), [{ key: 'city', kind: 'fact', value: 'Bern' }]);
    await assertGone('zebrafink');
  });

  it('takes their queued jobs, and the turns of the sub-agents that they called', async () => {
    await rig.reset({ agent: { persistentMemoryEnabled: true, subAgents: ['helper'] }, nodes: [agent('helper', {})] });
    rig.server.script((request) => {
      if (isExtraction(request)) return { hang: true };
      const delegate = callsTools({ name: 'helper', input: { message: request.lastUser } });
      return request.tools.includes('helper') ? delegate(request) : 'ok';
    });
    const secret = await say('I like zebrafink');
    await say('I like tea');
    assert.equal((await rig.act('forget', { runIds: [secret] })).jobs, 1);
    await assertGone('zebrafink');
    const { events } = await rig.act('export', { userId: 'a' });
    const asked = events
      .filter(({ method }) => method === 'agent.request')
      .map(({ agentId, content }) => `${agentId}: ${content.text}`);
    assert.deepEqual(asked, ['agent: I like tea', 'helper: I like tea']);
  });

  it('refuses an empty list, or one beside a user, and erases nothing', async () => {
    await rig.reset();
    rig.server.script(() => 'ok');
    const runId = await say('Hi');
    for (const payload of [{ runIds: [] }, { runIds: [''] }, { runIds: runId }, { runIds: [runId], userId: 'a' }])
      assertError(await rig.post('/memory', { action: 'forget', payload }), 'invalid-input');
    assert.equal((await rig.act('forget', { runIds: ['unknown'] })).events, 0);
    assert.equal((await rig.act('events.list', { method: 'agent.request' }, { userId: 'a' })).length, 1);
  });

  it("leaves the speaker's private fact and the group's, when a group turn wrote one of that key", async () => {
    const groups = { groupId: 'groupId', groupIdType: 'msg', groups: 'groups', groupsType: 'msg' };
    await rig.reset({ memory: { scope: 'user' }, agent: groups, action: groups });
    const inGroup = { userId: 'a', groupId: 'club' };
    await rig.act('facts.set', { key: 'drink', value: 'tea' }, { userId: 'a' });
    await rig.act('facts.set', { key: 'drink', value: 'water', forGroup: true }, inGroup);
    rig.server.script(callsTools({ name: 'memory_write', input: { key: 'drink', value: 'zebrafink' } }));
    await rig.act('forget', { runIds: [await say('Remember', inGroup)] });
    const facts = await rig.act('facts.list', {}, { userId: 'a', groups: ['club'] });
    assert.deepEqual(
      facts.map(({ value }) => value),
      ['tea', 'water'],
    );
  });
});
