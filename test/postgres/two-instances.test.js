const assert = require('node:assert/strict');
const { once } = require('node:events');
const { setTimeout: sleep } = require('node:timers/promises');
const { WebSocket } = require('undici');
const { eventually } = require('#harness/eventually');
const { tool } = require('#harness/http-flows');
const { assertError, callsTools, gate, isExtraction } = require('#support/use-rig');
const { extractLiking, useInstances } = require('./instances');

const SESSION = { sessionId: 's' };
const GRAPH = { agent: { persistentMemoryEnabled: true } };
const range = (length) => Array.from({ length }, (_, index) => index);
const eventsOf = (rig, method) => rig.act('events.list', { method, limit: 1000 }, SESSION);
const liked = async (rig) => (await rig.act('graph.get')).relationships.map(({ target }) => target).sort();

describe('two Node-RED processes on one database', () => {
  const deployBoth = useInstances();

  it('start at the same moment on an empty database', async () => {
    const rigs = await deployBoth();
    await Promise.all(rigs.map((rig, index) => rig.say('Hello', { sessionId: index })));
    for (const { nodeRed } of rigs) assert.doesNotMatch(nodeRed.log(), /\[error\]|PostgreSQL failed/);
  });

  it('never interleave the turns of one session', async () => {
    const prompts = [];
    let calls = 0;
    let mostCalls = 0;
    const rigs = await deployBoth({ agent: { context: 'full' } }, async ({ lastUser, messages }) => {
      mostCalls = Math.max(mostCalls, ++calls);
      prompts.push(messages.map(({ text }) => text));
      await sleep(20);
      calls -= 1;
      return `re ${lastUser}`;
    });
    await Promise.all(range(30).map((index) => rigs[index % 2].say(`m${index}`, SESSION)));

    assert.equal(mostCalls, 1);
    const conversation = prompts.flatMap((prompt) => [prompt.at(-1), `re ${prompt.at(-1)}`]);
    assert.equal(conversation.length, 60);
    prompts.forEach((prompt, turn) => assert.deepEqual(prompt, conversation.slice(0, 2 * turn + 1)));
    const stored = (await eventsOf(rigs[0])).filter(({ method }) => method.startsWith('agent.'));
    assert.deepEqual(
      stored.map(({ content }) => content.text),
      conversation,
    );
  });

  it('reject a message for a session that is busy on the other, if told to', async () => {
    const [one, other] = await deployBoth({ agent: { whenBusy: 'reject' } });
    const held = gate();
    one.server.script(() => held);
    const first = one.say('First', SESSION);
    await one.server.waitFor(() => true);
    assertError(await other.send('Second', SESSION), 'busy');
    held.open('ok');
    await first;
    await other.say('Third', SESSION);
    assert.deepEqual(other.heard, ['First', 'ok', 'Third']);
  });

  it('have a fact written on one in the next prompt on the other', async () => {
    const [one, other] = await deployBoth();
    await other.say('Before', SESSION);
    one.server.script(callsTools({ name: 'memory_write', input: { key: 'city', value: 'Bern' } }));
    await one.say('Remember', SESSION);
    await other.say('Where?', SESSION);
    assert.match(other.prompt.system, /city.*Bern/);
    await one.act('facts.set', { key: 'city', value: 'Oslo' }, SESSION);
    await other.say('And now?', SESSION);
    assert.match(other.prompt.system, /city.*Oslo/);
  });

  describe('with a tool that needs approval', () => {
    const pay = tool(
      'pay',
      { approval: true },
      "node.warn('PAID ' + msg.agent.runId); msg.payload = 'paid'; return msg;",
    );
    const deploy = () =>
      deployBoth({ agent: { tools: ['pay'] }, nodes: [pay] }, callsTools({ name: 'pay', input: {} }));
    const runsOn = ({ nodeRed }, { agent }) => nodeRed.log().split(`PAID ${agent.runId}`).length - 1;

    it('answer on one a review raised on the other', async () => {
      const [one, other] = await deploy();
      const asked = await one.say('Pay', SESSION);
      const review = { id: asked.review.id, approved: true };
      const reply = await other.post('/chat', { review });
      assert.deepEqual([reply.payload, reply.agent.runId], ['paid', asked.agent.runId]);
      assertError(await one.post('/chat', { review }), 'review-not-found');
      await eventually(() => assert.deepEqual([runsOn(one, asked), runsOn(other, asked)], [0, 1]));
    });

    it('run the tool once when both get the answer', async () => {
      const rigs = await deploy();
      for (const round of range(5)) {
        const asked = await rigs[round % 2].say('Pay', SESSION);
        const review = { id: asked.review.id, approved: true };
        const replies = await Promise.all(rigs.map((rig) => rig.post('/chat', { review })));
        assert.deepEqual(replies.map(({ payload, error }) => payload ?? error.code).sort(), [
          'paid',
          'review-not-found',
        ]);
        await eventually(() => assert.equal(runsOn(rigs[0], asked) + runsOn(rigs[1], asked), 1));
      }
    });
  });

  it('merge each job once', async () => {
    const script = (request) => (isExtraction(request) ? sleep(10, extractLiking(request)) : 'ok');
    const rigs = await deployBoth({ agent: { ...GRAPH.agent, graphScope: 'session' } }, script);
    const sessions = range(8).map((sessionId) => ({ sessionId }));
    const turns = sessions.map((ids) => Promise.all(range(6).map((n) => rigs[n % 2].say(`I like Thing${n}`, ids))));
    const replies = await Promise.all(turns);
    for (const rig of rigs) assert.deepEqual(await rig.act('flush'), { pending: 0, failed: 0 });

    const extractions = rigs.map(({ server }) => server.requests.filter(isExtraction).length);
    assert.ok(Math.min(...extractions) > 0, 'both ran jobs');
    assert.equal(extractions[0] + extractions[1], 48);
    for (const [index, ids] of sessions.entries()) {
      const merges = await rigs[0].act('events.list', { method: 'graph.merge' }, ids);
      assert.deepEqual(merges.map(({ runId }) => runId).sort(), replies[index].map(({ agent }) => agent.runId).sort());
      assert.equal((await rigs[1].act('graph.get', {}, ids)).relationships.length, 6);
    }
  });

  it('finish the job and take over the session of one that is killed', async () => {
    const [one, other] = await deployBoth(GRAPH, (request) => (isExtraction(request) ? extractLiking(request) : 'ok'));
    // The other runs no agent until the job is under way on the first.
    await other.nodeRed.deploy([]);
    one.server.script(({ lastUser }) => (lastUser === 'I like Tea' ? 'ok' : { hang: true }));
    await one.say('I like Tea', SESSION);
    const lost = assert.rejects(one.send('Never answered', SESSION));
    await Promise.all([one.server.waitFor(isExtraction), one.server.waitFor((r) => r.lastUser === 'Never answered')]);
    await other.deploy(GRAPH);

    await one.nodeRed.kill();
    try {
      await lost;
      await other.say('I like Rain', SESSION);
      assert.deepEqual(other.heard, ['I like Tea', 'ok', 'I like Rain']);
      await eventually(async () => assert.deepEqual(await liked(other), ['Rain', 'Tea']));
      assert.equal((await eventsOf(other, 'graph.merge')).length, 2);
    } finally {
      await one.nodeRed.restart();
    }
  });

  it('refuse the commit of one that stood still while the other took its session', async () => {
    const [one, other] = await deployBoth();
    const held = gate();
    one.server.script(() => held);
    const late = one.send('Late', SESSION);
    await one.server.waitFor(() => true);
    process.kill(one.nodeRed.pid, 'SIGSTOP');
    try {
      await other.say('Taken over', SESSION);
    } finally {
      process.kill(one.nodeRed.pid, 'SIGCONT');
      held.open('too late');
    }
    assertError(await late, 'interrupted', /another instance/);
    await other.say('Next', SESSION);
    assert.deepEqual(other.heard, ['Taken over', 'ok', 'Next']);
  });

  it('hold no connection while 30 turns wait for a slow model', async () => {
    const held = gate();
    const [one] = await deployBoth({}, ({ lastUser }) => (lastUser === 'Slow' ? held : 'quick'));
    const slow = range(30).map((sessionId) => one.say('Slow', { sessionId }));
    try {
      await eventually(() => assert.equal(one.server.requests.length, 30));
      assert.equal((await one.say('Quick', SESSION)).payload, 'quick');
    } finally {
      held.open('at last');
    }
    assert.deepEqual(new Set((await Promise.all(slow)).map(({ payload }) => payload)), new Set(['at last']));
  });

  it("tell the other's editors of a change, and nothing of its content", async () => {
    const [one, other] = await deployBoth(GRAPH, (request) => (isExtraction(request) ? extractLiking(request) : 'ok'));
    const editor = new WebSocket(`${other.nodeRed.adminUrl.replace('http', 'ws')}/comms`);
    const notices = new Set();
    editor.addEventListener('message', ({ data }) => {
      for (const each of JSON.parse(data))
        if (each.topic === 'agent-memory/changed') notices.add(JSON.stringify(each.data));
    });
    await once(editor, 'open');
    try {
      await other.act('facts.list', {}, SESSION);
      await one.say('I like Tea', SESSION);
      const expected = ['conversation', 'graph'].map((topic) => JSON.stringify({ agentId: 'agent', topic }));
      await eventually(() => assert.deepEqual([...notices].sort(), expected));
    } finally {
      editor.close();
    }
  });
});
