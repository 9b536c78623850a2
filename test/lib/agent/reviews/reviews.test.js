const assert = require('node:assert/strict');
const { eventually } = require('#harness/eventually');
const { pay, paymentsIn, payTool, unanswered } = require('#support/review-helpers');
const { assertError, callsTools, useAgent } = require('#support/use-rig');

describe('reviews', () => {
  let rig;
  useAgent((started) => (rig = started));

  const runs = () => paymentsIn(rig);
  const answer = (review) => rig.post('/chat', { review });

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
