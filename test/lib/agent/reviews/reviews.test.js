const assert = require('node:assert/strict');
const { eventually } = require('#harness/eventually');
const { agent, exposed, functionNode, tool } = require('#harness/http-flows');
const { assertError, callsTools, isExtraction, useRig } = require('#support/use-rig');

const AMOUNT = { type: 'object', properties: { amount: { type: 'number' } }, required: ['amount'] };
const pay = (amount) => ({ name: 'pay', input: { amount } });

describe('reviews', () => {
  let rig;
  let mark = 0;
  useRig((started) => (rig = started));

  /** The tool logs each run, which unlike context survives a kill. */
  function payTool(ending = 'msg.payload = `paid ${msg.payload.amount}`; return msg;') {
    mark += 1;
    return tool('pay', { approval: true, parameters: AMOUNT }, `node.warn('RAN ${mark}.'); ${ending}`);
  }
  const runs = () => rig.nodeRed.log().split(`RAN ${mark}.`).length - 1;
  const answer = (review) => rig.post('/chat', { review });
  const unanswered = [
    functionNode('peek', "msg.payload = global.get('unanswered'); global.set('unanswered', []); return msg;"),
    exposed('/peek', 'peek'),
  ];

  async function crash() {
    await rig.nodeRed.kill();
    await rig.nodeRed.restart();
  }

  it('pause the run without blocking its session, and resume it as a new arrival', async () => {
    await rig.reset({ agent: { tools: ['pay'] }, nodes: [payTool()] });
    rig.server.script((request) => (request.lastUser === 'Pay' ? callsTools(pay(5))(request) : 'ok'));
    const asked = await rig.say('Pay', { sessionId: 's', metadata: { order: 1 } });
    assert.deepEqual(asked.review, { id: asked.review.id, tool: 'pay', input: { amount: 5 } });
    assert.deepEqual(
      (await rig.act('reviews.list')).map(({ id, sessionId, input }) => [id, sessionId, input]),
      [[asked.review.id, 's', { amount: 5 }]],
    );

    await rig.say('Meanwhile', { sessionId: 's' });
    assert.deepEqual(rig.heard, ['Meanwhile']);
    await rig.act('facts.set', { key: 'fresh', value: 1 }, { sessionId: 's' });
    assert.equal(runs(), 0);

    const reply = await rig.post('/chat', { review: { ...asked.review, approved: true, by: 'Bo' }, topic: 'kept' });
    assert.deepEqual([reply.payload, reply.topic, reply.review], ['paid 5', 'kept', undefined]);
    assert.deepEqual(
      [reply.agent.runId, reply.agent.metadata, reply.agent.iterations],
      [asked.agent.runId, { order: 1 }, 2],
    );
    assert.match(rig.prompt.system, /fresh/);
    await rig.say('After', { sessionId: 's' });
    assert.deepEqual(rig.heard, ['Meanwhile', 'ok', 'Pay', '', 'paid 5', 'paid 5', 'After']);
    assert.deepEqual(await rig.act('reviews.list'), []);
  });

  it('wait for every call of a step, and take a refusal or changed arguments', async () => {
    await rig.reset({ agent: { tools: ['pay'] }, nodes: [payTool()] });
    rig.server.script(callsTools(pay(1), pay(2), { name: 'memory_read', input: {} }));
    await rig.say('Pay both');
    const [one, two] = await rig.act('reviews.list');
    assertError(await answer({ id: one.id, approved: 'maybe' }), 'invalid-input');
    assertError(await answer({ id: one.id, approved: true, input: { amount: 'all' } }), 'invalid-input', /still open/);
    assert.equal((await answer({ id: one.id, approved: true, input: { amount: 9 } })).agent.pendingReviews, 1);
    assertError(await answer({ id: one.id, approved: false }), 'review-not-found');
    assert.equal(runs(), 0);
    const reply = await answer({ id: two.id, approved: 'false', reason: 'too much' });
    assert.match(reply.payload, /\{"amount":9\}\. Result: paid 9 \| Error: The call was refused.*too much \| \[\]$/);
    await eventually(() => assert.equal(runs(), 1));
  });

  it('take one of two simultaneous answers', async () => {
    await rig.reset({ agent: { tools: ['pay'] }, nodes: [payTool()] });
    rig.server.script(callsTools(pay(1)));
    const { id } = (await rig.say('Pay')).review;
    const replies = await Promise.all([answer({ id, approved: true }), answer({ id, approved: true })]);
    assert.deepEqual(replies.map((reply) => reply.error?.code ?? reply.payload).sort(), ['paid 1', 'review-not-found']);
    await eventually(() => assert.equal(runs(), 1));
  });

  for (const approved of [true, false]) {
    it(`raised in a sub-agent survive kill -9, and extraction waits for them (approved: ${approved})`, async () => {
      const graph = { persistentMemoryEnabled: true };
      await rig.reset({
        agent: { ...graph, subAgents: ['cashier'] },
        nodes: [agent('cashier', { ...graph, tools: ['pay'] }), payTool()],
      });
      rig.server.script((request) => {
        if (isExtraction(request)) return '{}';
        return callsTools(
          request.tools.includes('pay') ? pay(7) : { name: 'cashier', input: { message: 'Settle it' } },
        )(request);
      });
      const { id } = (await rig.say('Pay')).review;
      await crash();
      assert.deepEqual(await rig.act('flush'), { pending: 0, failed: 0 });
      assert.equal(rig.server.requests.filter(isExtraction).length, 0);

      assert.match((await answer({ id, approved })).payload, approved ? /^paid 7$/ : /refused/);
      assertError(await answer({ id, approved: true }), 'review-not-found');
      await rig.act('flush');
      assert.equal(rig.server.requests.filter(isExtraction).length, 2);
      assert.equal(runs(), Number(approved));
    });
  }

  it('never run an approved tool again after a crash in the middle', async () => {
    await rig.reset({ agent: { tools: ['pay'] }, nodes: [payTool('return null;')] });
    rig.server.script(callsTools(pay(1)));
    const { id } = (await rig.say('Pay')).review;
    answer({ id, approved: true }).catch(() => {});
    await eventually(() => assert.equal(runs(), 1));
    await crash();
    assertError(await answer({ id, approved: true }), 'review-not-found');
    rig.server.script(() => 'ok');
    await rig.say('Did it work?');
    assert.match(rig.heard[2], /interrupted/);
    assert.equal(runs(), 1);
  });

  it('resume a run whose answer was stored just before a crash', async () => {
    await rig.reset({ agent: { tools: ['pay'] }, nodes: [payTool(), ...unanswered] });
    rig.server.script((request) => (request.lastUser === 'Block' ? { hang: true } : callsTools(pay(3))(request)));
    const { id } = (await rig.say('Pay')).review;
    rig.send('Block').catch(() => {});
    await rig.server.waitFor(({ lastUser }) => lastUser === 'Block');
    answer({ id, approved: true }).catch(() => {});
    await eventually(async () => assert.deepEqual(await rig.act('reviews.list'), []));
    await crash();
    await eventually(
      async () => assert.equal((await rig.say('', {}, '/peek')).payload?.[0]?.payload, 'paid 3'),
      40_000,
    );
    assert.equal(runs(), 1);
  });

  it('count as refused when they expire, and the reply leaves on a new message', async () => {
    await rig.reset({ agent: { tools: ['pay'], reviewTimeout: '0.3' }, nodes: [payTool(), ...unanswered] });
    rig.server.script(callsTools(pay(1)));
    const { id } = (await rig.say('Pay', { userId: 'ada', metadata: 'm' })).review;
    await eventually(async () => {
      const reply = (await rig.say('', {}, '/peek')).payload?.[0];
      assert.match(String(reply?.payload), /nobody reviewed it in time/);
      assert.deepEqual([reply.agent.userId, reply.agent.metadata], ['ada', 'm']);
    });
    assertError(await answer({ id, approved: true }), 'review-not-found');
    assert.equal(runs(), 0);
  });

  it("leave a flow's own msg.review alone", async () => {
    await rig.reset();
    const review = { id: 4, stars: 5 };
    assert.deepEqual((await rig.say('Summarise', { review })).review, review);
  });
});
