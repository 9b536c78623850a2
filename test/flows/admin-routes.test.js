const assert = require('node:assert/strict');
const { eventually } = require('#harness/eventually');
const { agent, functionNode, memory, tool } = require('#harness/http-flows');
const { adminClient } = require('#support/admin-client');
const { callsTools, useAgent } = require('#support/use-rig');

const INVALID = '400 invalid-input';

describe('the admin routes', () => {
  let rig;
  let api;
  useAgent((started) => ([rig, api] = [started, adminClient(started)]));

  it('list the running agents, and say why another is not running', async () => {
    await rig.reset({ memory: { scope: 'user' }, nodes: [agent('broken', { model: '' }), agent('off', { d: true })] });
    const { agents, misconfigured } = await api.ok('GET agents');
    const place = (id) => ({ nodeId: id, canvasId: id, tabId: 'tab', instanceIds: [] });
    assert.deepEqual(agents, [
      { ...place('agent'), agentId: 'agent', name: 'agent', scope: 'user', graphEnabled: false, graphScope: 'user' },
    ]);
    const message = await api.refuses('409 invalid-config', 'GET agents/broken/sessions');
    assert.match(message, /model/i);
    assert.deepEqual(misconfigured, [{ ...place('broken'), message }]);
    await api.refuses('404 not-deployed', 'GET agents/off/sessions');
  });

  it('refuse bad paging on every paged route', async () => {
    await rig.reset();
    const byNumber = ['sessions?', 'turns?sessionId=a&', 'traces/run?', 'reviews?'];
    for (const path of ['fact-owners?', 'facts?sessionId=a&', ...byNumber]) {
      assert.deepEqual(await api.ok(`GET …/${path}limit=200`), { items: [], next: null });
      for (const query of ['limit=0', 'limit=201', 'limit=1.5', 'limit=1&limit=2', 'cursor[a]=1']) {
        await api.refuses(INVALID, `GET …/${path}${query}`);
      }
    }
    for (const path of byNumber) await api.refuses(INVALID, `GET …/${path}cursor=next`);
  });

  it('list, provision and test stores in a storage that is not deployed', async () => {
    const storage = { file: 'draft.sqlite' };
    assert.deepEqual(await api.ok('POST stores/list', { storage }), { facts: [], events: [], taken: [] });
    await api.ok('POST stores/provision', { storage, kind: 'facts', name: 'notes' });
    assert.deepEqual((await api.ok('POST stores/list', { storage })).facts, ['notes']);
    assert.deepEqual(await api.ok('POST stores/test', { storage }), {});
    await api.refuses(INVALID, 'POST stores/list', {});
    await api.refuses(INVALID, 'POST stores/provision', { storage, kind: 'graph', name: 'more' });
    await api.refuses('400 invalid-config', 'POST stores/provision', { storage, kind: 'events', name: 'notes' });
    await api.refuses('400 invalid-config', 'POST stores/provision', { storage, kind: 'facts', name: 'my notes' });
    await api.refuses('400 invalid-config', 'POST stores/test', { storage: { engine: 'postgres' } });
    await api.refuses('503 storage-error', 'POST stores/test', { storage: { file: 'flows.json' } });
  });

  it("delete a removed agent's events from stores that no memory names any more", async () => {
    const stores = memory({ id: 'apart', storage: 'storage', facts: 'old_facts', events: 'old_events' });
    await rig.reset({ nodes: [stores, agent('old', { agentId: 'a/b c', memory: 'apart' })] });
    await api.ok('POST agents/old/chat', { message: 'Hello' });
    await rig.deploy();
    assert.equal((await api.ok(`DELETE …/stored-agents/${encodeURIComponent('a/b c')}`)).events, 3);
    assert.deepEqual(await api.ok('GET …/stored-agents'), []);
  });

  describe('for facts', () => {
    const keyOf = ({ key }) => key;
    const pet = { sessionId: 'hall', key: 'pet' };

    it('add, replace and delete a fact that the agent sees', async () => {
      await rig.reset();
      await api.ok('POST …/facts', { ...pet, value: 'cat' });
      await api.refuses('409 exists', 'POST …/facts', { ...pet, value: 'fish' });
      assert.equal((await rig.act('facts.get', pet, pet)).value, 'cat');
      const dog = { key: 'pet', kind: 'profile', value: { dog: 'Rex' } };
      assert.deepEqual(await api.ok('PUT …/facts', { ...pet, ...dog }), dog);
      await rig.say('Hello', { sessionId: 'hall' });
      assert.match(rig.prompt.system, /Rex/);
      assert.deepEqual(await api.ok('DELETE …/facts', pet), { deleted: true });
      assert.deepEqual(await api.ok('DELETE …/facts', pet), { deleted: false });
    });

    it('page and search facts and their owners', async () => {
      await rig.reset();
      const facts = ['e', 'd', 'c', 'b', 'a'].map((key) => ({ key, value: key === 'c' ? '100% Wool' : '100 m' }));
      await rig.act('facts.set', facts, { sessionId: 'hall' });
      for (const sessionId of ['hall', 'attic', 'shed']) await rig.say('Hello', { sessionId });
      const inHall = 'GET …/facts?sessionId=hall';
      assert.deepEqual(await api.pages(`${inHall}&limit=2`, keyOf), [['a', 'b'], ['c', 'd'], ['e']]);
      assert.deepEqual(await api.pages(`${inHall}&hidden=true`, keyOf), [['__usage', 'a', 'b', 'c', 'd', 'e']]);
      assert.deepEqual(await api.pages(`${inHall}&search=WOOL`, keyOf), [['c']]);
      assert.deepEqual(await api.pages(`${inHall}&search=0%25`, keyOf), [['c']]);
      const owners = await api.pages('GET …/fact-owners?limit=2', (owner) => `${owner.id} ${owner.facts}`);
      assert.deepEqual(owners, [['attic 0', 'hall 5'], ['shed 0']]);
      assert.deepEqual(await api.pages('GET …/fact-owners?search=she', ({ id }) => id), [['shed']]);
    });

    it('refuse what the agent would refuse, and store none of it', async () => {
      await rig.reset({ memory: { scope: 'user' } });
      const fact = { userId: 'ada', key: 'pet', value: 'cat' };
      for (const method of ['POST', 'PUT']) {
        const route = `${method} …/facts`;
        for (const body of [[], { ...fact, key: undefined }, { ...fact, key: '' }, { ...fact, value: undefined }]) {
          await api.refuses(INVALID, route, body);
        }
        for (const userId of [undefined, '', {}]) await api.refuses(INVALID, route, { ...fact, userId });
        await api.refuses('400 user-required', route, { ...pet, value: 'cat' });
        await api.refuses('400 secret-refused', route, { ...fact, key: 'password' });
        await api.refuses('413 limit-exceeded', route, { ...fact, value: 'x'.repeat(32_001) });
      }
      await api.refuses(INVALID, 'GET …/facts');
      await api.refuses(INVALID, 'GET …/facts?userId=ada&hidden=yes');
      await api.refuses('400 user-required', 'GET …/facts?sessionId=hall');
      assert.deepEqual((await rig.act('export', { all: true })).facts, []);
    });
  });

  describe('for sessions', () => {
    const messageOf = ({ events }) => events[0].content.text;

    it('page sessions and turns from the newest, and a trace from its start', async () => {
      await rig.reset();
      const runIds = [];
      for (const [text, sessionId] of Object.entries({ one: 'a', two: 'b', three: 'c', four: 'a', five: 'a' })) {
        runIds.push((await rig.say(text, { sessionId })).agent.runId);
      }
      const summary = ({ sessionId, turns, preview }) => `${sessionId} ${turns} ${preview}`;
      assert.deepEqual(await api.pages('GET …/sessions?limit=2', summary), [['a 3 five', 'c 1 three'], ['b 1 two']]);
      assert.deepEqual(await api.pages('GET …/sessions?search=B', summary), [['b 1 two']]);
      assert.deepEqual(await api.pages('GET …/turns?sessionId=a&limit=2', messageOf), [['five', 'four'], ['one']]);
      assert.deepEqual(await api.pages(`GET …/turns?sessionId=a&runId=${runIds[3]}`, messageOf), [['four', 'one']]);
      const trace = await api.pages(`GET …/traces/${runIds[0]}?limit=2`, ({ method }) => method);
      assert.deepEqual(trace, [['agent.request', 'model.call'], ['agent.response']]);
      await api.refuses(INVALID, 'GET …/turns');
    });

    it("keep users' histories apart under User scope, and agents' always", async () => {
      await rig.reset({ memory: { scope: 'user' }, nodes: [agent('other')] });
      const { runId } = (await rig.say('From Ada', { sessionId: 'room', userId: 'ada' })).agent;
      await rig.say('From Bob', { sessionId: 'room', userId: 'bob' });
      await rig.say('Alone', { userId: 'bob' });
      const histories = await api.pages('GET …/sessions?', ({ sessionId, userId }) => `${sessionId} ${userId}`);
      assert.deepEqual(histories, [['~user:bob bob', 'room bob', 'room ada']]);
      assert.deepEqual(await api.pages('GET …/turns?sessionId=room&userId=ada', messageOf), [['From Ada']]);
      assert.deepEqual(await api.pages('GET …/turns?userId=bob', messageOf), [['Alone']]);
      for (const path of ['sessions', 'fact-owners', 'turns?userId=bob', `traces/${runId}`]) {
        assert.deepEqual((await api.ok(`GET agents/other/${path}`)).items, [], path);
      }
    });
  });

  describe('for chat and reviews', () => {
    const COUNT = 'node.warn(`${msg.review ? "review" : "reply"} in ${msg.agent.sessionId}`);';
    const withLamp = () => ({
      agent: { tools: ['lamp'], wires: [['tap'], ['tap']] },
      nodes: [tool('lamp', { approval: true }, 'msg.payload = "lit"; return msg;'), functionNode('tap', COUNT)],
    });
    const replyIn = (sessionId) =>
      eventually(async () => {
        const [reply] = await rig.act('events.list', { method: 'agent.response' }, { sessionId });
        return reply.content.text;
      });

    it('run a real turn, and send nothing on the outputs, even after a review', async () => {
      await rig.reset(withLamp());
      const answer = await api.ok('POST …/chat', { message: 'Hello', sessionId: 'trial', userId: 7, userName: 'Ada' });
      assert.deepEqual([answer.reply, answer.agent.sessionId, answer.agent.userId], ['ok', 'trial', '7']);
      assert.match(rig.prompt.lastUser, /Hello/);

      rig.server.script(callsTools({ name: 'lamp', input: {} }));
      const { reviews } = await api.ok('POST …/chat', { message: 'Lamp on', sessionId: 'trial-lamp' });
      assert.deepEqual(await api.ok(`POST …/reviews/${reviews[0].id}`, { approved: true }), { pendingReviews: 0 });
      assert.equal(await replyIn('trial-lamp'), 'lit');

      const { review } = await rig.say('Lamp on', { sessionId: 'real' });
      await api.ok(`POST …/reviews/${review.id}`, { approved: true });
      await eventually(() => assert.match(rig.nodeRed.log(), /review in real[^]*reply in real/));
      assert.doesNotMatch(rig.nodeRed.log(), / in trial/);
    });

    it('page reviews, and take one answer to each', async () => {
      await rig.reset(withLamp());
      rig.server.script(callsTools({ name: 'lamp', input: {} }));
      const ids = [];
      for (const sessionId of ['a', 'b', 'c']) ids.push((await rig.say('Lamp on', { sessionId })).review.id);
      assert.deepEqual(await api.pages('GET …/reviews?limit=2', ({ id }) => id), [ids.slice(0, 2), ids.slice(2)]);
      const route = `POST …/reviews/${ids[0]}`;
      for (const body of [{}, { approved: 'yes' }, { approved: true, input: 3 }])
        await api.refuses(INVALID, route, body);
      await api.ok(route, { approved: false, reason: 'Too late' });
      await api.refuses('404 review-not-found', route, { approved: true });
      assert.match(await replyIn('a'), /Too late/);
    });

    it("answer a failed turn with the agent's own code", async () => {
      await rig.reset({ memory: { scope: 'user' } });
      for (const message of [undefined, '', 3]) await api.refuses(INVALID, 'POST …/chat', { message, userId: 'ada' });
      await api.refuses(INVALID, 'POST …/chat', { message: 'Hi', userId: 'ada', sessionId: '~user:bob' });
      await api.refuses('400 user-required', 'POST …/chat', { message: 'Hi' });
      await api.refuses('413 limit-exceeded', 'POST …/chat', { message: 'x'.repeat(1_000_001), userId: 'ada' });
      assert.deepEqual(rig.server.requests, []);
      rig.server.script(() => ({ status: 400, error: 'No such model' }));
      assert.match(
        await api.refuses('502 model-error', 'POST …/chat', { message: 'Hi', userId: 'ada' }),
        /No such model/,
      );
    });
  });
});
