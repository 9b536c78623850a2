const assert = require('node:assert/strict');
const { eventually } = require('#harness/eventually');
const { agent, functionNode, memory, tool } = require('#harness/http-flows');
const { linksOf, query, stating } = require('#support/graph-helpers');
const { assertError, callsTools, useAgent } = require('#support/use-rig');

describe('awkward flows', () => {
  let rig;
  useAgent((started) => (rig = started));

  it('never merge conversations through a session id with no type', async () => {
    await rig.reset({ agent: { sessionId: 'auto' } });
    for (const sessionId of ['a', 'b']) await rig.say(sessionId, { sessionId });
    assert.deepEqual(rig.heard, ['b']);
    await rig.deploy({ agent: { sessionId: 'msg.payload.chatId' } });
    assertError(await rig.send('Hello'), 'invalid-config', /no "sessionIdType"/);
  });

  it("never put one person's facts in the agent-wide graph for want of an id", async () => {
    const merge = { action: 'graph.merge', payload: stating('Ada|has|asthma'), sessionId: 'one' };
    await rig.reset({ memory: { scope: 'user' } });
    assertError(await rig.post('/memory', merge), 'user-required');
    await rig.deploy({ agent: { graphScope: 'session' }, action: { sessionId: 'chatid', sessionIdType: 'msg' } });
    assertError(await rig.post('/memory', merge), 'session-required');
    await rig.deploy();
    assert.deepEqual(await linksOf(rig), []);
  });

  it('have a burst of actions applied in order', async () => {
    const burst = `for (const [action, payload] of msg.payload) node.send({ action, payload });
      return { ...msg, action: 'facts.list' };`;
    const nodes = [
      { id: 'burst-in', type: 'http in', method: 'post', url: '/burst', wires: [['burst']] },
      functionNode('burst', burst, ['action']),
    ];
    await rig.reset({ nodes });
    const places = [...'ABCABCABCA'];
    const actions = places.flatMap((place, index) => [
      ['graph.merge', stating(`Cart|located_in|Hall ${place}`)],
      ['messages.add', { role: 'user', text: place }],
      ['facts.set', { key: 'count', value: index }],
    ]);
    assert.equal((await rig.post('/burst', actions)).payload[0].value, 9);
    const events = await rig.act('events.list', { method: 'agent.request' });
    assert.deepEqual(
      events.map(({ content }) => content.text),
      places,
    );
    assert.deepEqual(await linksOf(rig), ['Cart located_in Hall A']);
  });

  it('keep running when a partial deploy brings a node type that is not installed', async () => {
    await rig.reset();
    const url = `${rig.nodeRed.adminUrl}/flows`;
    const unknown = [
      { id: 'far', type: 'tab' },
      { id: 'unknown', type: 'not-installed', z: 'far', x: 1, y: 1 },
    ];
    const body = JSON.stringify([...(await (await fetch(url)).json()), ...unknown]);
    await fetch(url, {
      method: 'POST',
      body,
      headers: { 'content-type': 'application/json', 'node-red-deployment-type': 'flows' },
    });
    await eventually(() => assert.match(rig.nodeRed.log(), /Waiting for missing types/));
    assert.equal((await rig.say('Hello')).payload, 'ok');
    assert.deepEqual(await rig.act('facts.list'), []);
  });

  it('end a paused run that a change of scope has made impossible', async () => {
    const flow = { agent: { tools: ['buy'] }, nodes: [tool('buy', { approval: true })] };
    await rig.reset(flow);
    rig.server.script(callsTools({ name: 'buy', input: {} }));
    const { review } = await rig.say('Buy');
    await rig.deploy({ ...flow, memory: { scope: 'user' } });
    assertError(await rig.send(undefined, { review: { ...review, approved: true } }), 'user-required');
    assert.deepEqual(await query(rig, 'select run_id from _am_paused_runs'), []);
    assert.deepEqual(await query(rig, 'select state from _am_turns'), [{ state: 'hidden' }]);
  });

  it('are warned of a sub-agent that keeps users less apart than its caller', async () => {
    const nodes = [memory({ id: 'loose', storage: 'storage' }), agent('helper', { name: 'Helper', memory: 'loose' })];
    await rig.reset({ memory: { scope: 'user' }, agent: { subAgents: ['helper'] }, nodes });
    await eventually(() => assert.match(rig.nodeRed.log(), /"Helper" has Session scope/));
  });

  it('get the answer that a model gave while it noted a fact', async () => {
    await rig.reset();
    const toolCalls = [{ name: 'memory_write', input: { key: 'name', value: 'Ada' } }];
    rig.server.script(({ last }) => (last.role === 'tool' ? '' : { text: 'Hello, Ada!', toolCalls }));
    assert.equal((await rig.say('I am Ada')).payload, 'Hello, Ada!');
  });

  it("can read back a session's summary that they wrote under User scope", async () => {
    await rig.reset({ memory: { scope: 'user' } });
    await rig.act('facts.set', { key: '__summary', value: 'So far' }, { userId: 'a' });
    assert.equal((await rig.act('facts.get', { key: '__summary' }, { userId: 'a' })).value, 'So far');
  });
});
