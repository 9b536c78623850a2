const assert = require('node:assert/strict');
const { eventually } = require('#harness/eventually');
const { action, agent, exposed, functionNode, tool } = require('#harness/http-flows');
const { assertNotStored, storedText } = require('#support/stored-text');
const { extracting, isExtraction, linksOf, teach } = require('#support/graph-helpers');
const { assertError, callsTools, gate, useAgent } = require('#support/use-rig');

const REMEMBERING = { persistentMemoryEnabled: true, recallEnabled: true };

describe('forget', () => {
  let rig;
  useAgent((started) => (rig = started));

  async function start(changes = {}, script = extracting()) {
    await rig.reset({ ...changes, agent: { ...REMEMBERING, ...changes.agent } });
    rig.server.script(script);
  }

  const assertGone = (marker) => assertNotStored(rig.storage, marker);

  for (const scope of ['user', 'session']) {
    it(`erases several users of thousands of rows, and leaves the others as they were (${scope} scope)`, async () => {
      // With one graph for everyone, a traced prompt holds it, and other people's turns are not rewritten.
      const tracePrompts = scope === 'user';
      const summarising = extracting({}, ({ lastUser }) => lastUser.slice(-200));
      await start({ memory: { scope }, agent: { context: 'summary', contextSize: 2, tracePrompts } }, summarising);
      const markers = ['zebrafink', 'quokkax', 'yakbutter', 'remaining'];
      const idsOf = (marker) => ({ userId: `${marker}-id`, userName: `${marker} name`, sessionId: `${marker}-chat` });
      for (let round = 0; round < 4; round++) {
        for (const marker of markers) {
          const text = (n) => `${marker} note ${marker}${round}x${n} of many`;
          const messages = Array.from({ length: 300 }, (_, n) => ({
            role: n % 2 ? 'assistant' : 'user',
            text: text(n),
          }));
          await rig.act('messages.add', messages, idsOf(marker));
          await rig.act('facts.set', { key: `${marker}${round}`, value: marker }, idsOf(marker));
          await teach(rig, `I live in ${marker} town ${round}. I like tea.`, idsOf(marker));
        }
      }
      const kept = await rig.act('export', { userId: 'remaining-id' });
      assert.ok(kept.facts.some(({ key }) => key === '__summary') && kept.graph.relationships.length === 5);

      for (const marker of markers.slice(0, -1)) {
        assert.ok((await storedText(rig.storage)).includes(marker));
        const counts = await rig.act('forget', { userId: `${marker}-id` });
        assert.ok(counts.events > 1200 && counts.facts >= 5 && counts.relationships === 5, JSON.stringify(counts));
        await assertGone(marker);
      }
      assert.deepEqual(await rig.act('export', { userId: 'remaining-id' }), kept);
      assert.equal((await rig.act('recall', { query: 'remaining' }, idsOf('remaining'))).length, 10);
      await rig.say('What do you know?', { userId: 'zebrafink-id', sessionId: 'zebrafink-chat' });
      assert.doesNotMatch(JSON.stringify(rig.prompt.body), /zebrafink/);
    });
  }

  it('stores nothing of a turn or an extraction that is running', async () => {
    const held = gate();
    await start({}, async (request) => {
      if (isExtraction(request) || request.lastUser.includes('again')) await held;
      return extracting()(request);
    });
    await rig.say('I like zebrafink.', { userId: 'a' });
    await rig.server.waitFor(isExtraction);
    const turns = ['zebrafink again', 'zebrafink waiting'].map((text) => rig.send(text, { userId: 'a' }));
    await rig.server.waitFor(({ lastUser }) => lastUser === 'zebrafink again');
    assert.equal((await rig.act('forget', { userId: 'a' })).jobs, 1);
    held.open();
    for (const turn of turns) assertError(await turn, 'interrupted');
    await teach(rig, 'I like tea.', { userId: 'b' });
    await assertGone('zebrafink');
  });

  it('takes back only what they alone contributed, and reopens what they ended', async () => {
    const moved = (target) => ({ relationships: [{ source: 'Pump', type: 'located_in', target }] });
    await start({}, extracting({ 'Pump: Hall': moved('Hall'), 'Pump: zebrafink': moved('zebrafink') }));
    await teach(rig, 'Pump: Hall', { userId: 'a' });
    await teach(rig, 'Pump: Hall', { userId: 'b' });
    await teach(rig, 'Pump: zebrafink', { userId: 'b' });
    await rig.act('forget', { userId: 'b' });
    assert.deepEqual(await linksOf(rig, { history: true }), ['Pump located_in Hall']);
    await assertGone('zebrafink');
  });

  it("takes one member out of a group's session, and a whole session out of a user's history", async () => {
    await start();
    await teach(rig, 'I like zebrafink.', { sessionId: 'group', userId: 'a' });
    await teach(rig, 'I like tea.', { sessionId: 'group', userId: 'b' });
    await teach(rig, 'I like quokkax.', { sessionId: 'alone', userId: 'b' });
    await rig.act('facts.set', { key: 'topic', value: 'birds' }, { sessionId: 'group' });
    await rig.act('forget', { userId: 'a' });
    await rig.act('forget', { sessionId: 'alone' });
    await rig.say('Hello', { sessionId: 'group', userId: 'b' });
    assert.deepEqual(rig.heard, ['I like tea.', 'ok', 'Hello']);
    assert.match(rig.prompt.system, /birds[^]*likes tea/);
    await rig.act('flush');
    await assertGone('(zebrafink|quokkax)');
  });

  it('covers sub-agents, graphs written through a share, and pending reviews', async () => {
    const nodes = [
      agent('helper', REMEMBERING),
      agent('owner', { memoryShares: [{ peerCanvasNodeId: 'helper', permission: 'write' }] }),
      action('owner-action', { agent: 'owner' }),
      exposed('/owner', 'owner-action'),
      tool('buy', { approval: true }),
    ];
    const turns = (request) => {
      if (request.lastUser === 'Buy') return { toolCalls: [{ name: 'buy', input: { what: 'zebrafink' } }] };
      const delegate = callsTools({ name: 'helper', input: { message: request.lastUser } });
      return request.tools.includes('helper') ? delegate(request) : 'ok';
    };
    await start({ agent: { subAgents: ['helper'], tools: ['buy'] }, nodes }, extracting({}, turns));
    await teach(rig, 'I like zebrafink.', { userId: 'a' });
    await rig.say('Buy', { userId: 'a' });
    assert.deepEqual(await linksOf(rig, { path: '/owner' }), ['user a likes zebrafink']);
    const { graph } = await rig.act('export', { userId: 'a' });
    assert.deepEqual(graph.relationships.map(({ agentId }) => agentId).sort(), ['agent', 'helper', 'owner']);
    assert.equal((await rig.act('forget', { userId: 'a' })).reviews, 1);
    await assertGone('zebrafink');
  });

  it('says so when a sub-agent that is not running could not be covered', async () => {
    await start({ agent: { subAgents: ['helper'] }, nodes: [agent('helper', { d: true })] });
    await teach(rig, 'I like zebrafink.', { userId: 'a' });
    for (const name of ['export', 'forget']) {
      const reply = await rig.post('/memory', { action: name, payload: { userId: 'a' } });
      assertError(reply, 'invalid-config', /"helper" is not running/);
    }
    await assertGone('zebrafink');
  });

  it("stores nothing that a forgotten turn's tool goes on to write", async () => {
    const write = `await new Promise((resolve) => global.set('resume', resolve));
      return { ...msg, action: 'facts.set', payload: { key: 'bird', value: 'zebrafink' } };`;
    const nodes = [
      { id: 'note', type: 'agent-tool', name: 'note', wires: [['write']] },
      functionNode('write', write, ['action']),
      functionNode('resume', "global.get('resume')?.(); return { ...msg, payload: Boolean(global.get('resume')) };"),
      exposed('/resume', 'resume'),
    ];
    await start({ agent: { tools: ['note'] }, nodes }, callsTools({ name: 'note', input: {} }));
    const turn = rig.send('Note it', { userId: 'a' });
    await eventually(async () =>
      assert.equal((await rig.act('events.list', { method: 'tool.request' }, { userId: 'a' })).length, 1),
    );
    await rig.act('forget', { userId: 'a' });
    assertError(await turn, 'interrupted');
    assert.equal((await rig.say('', {}, '/resume')).payload, true);
    assert.deepEqual(await rig.act('facts.list'), []);
    await assertGone('zebrafink');
  });

  it('refuses a missing or empty id, and erases nothing', async () => {
    await start();
    await rig.say('Hello', { userId: 'a' });
    for (const payload of [undefined, {}, 'a', { userId: '' }, { userId: 'a', sessionId: null }, { all: true }]) {
      assertError(await rig.post('/memory', { action: 'forget', payload, userId: 'a' }), 'invalid-input');
    }
    assert.equal((await rig.act('events.list', { method: 'agent.request' }, { userId: 'a' })).length, 1);
  });
});
