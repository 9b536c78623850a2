const assert = require('node:assert/strict');
const { eventually } = require('#harness/eventually');
const { assertError } = require('#support/use-rig');
const { KEY, promptOf } = require('./real-agent');
const { saying } = require('./routes');
const { startEndlessTurn, STORY } = require('./turn-checks');

const MESSAGE = 'I live in Tromsø.';
const EXTRACTION = {
  relationships: [{ source: 'user', type: 'lives_in', target: 'Tromsø', evidence: 'live in Tromsø' }],
};
const LEARNER = { agent: { persistentMemoryEnabled: true }, action: { learn: true } };

const asksForJson = (body) => Boolean(body.format ?? body.response_format);

async function resetLearner(agent) {
  await agent.reset(LEARNER);
  agent.proxy.steer((body) => (asksForJson(body) ? saying(agent.route, body, EXTRACTION) : undefined));
}

async function assertLearnt({ rig }) {
  const { relationships } = await rig.act('graph.get');
  assert.deepEqual(
    relationships.map(({ type, target }) => [type, target]),
    [['lives_in', 'Tromsø']],
  );
}

function checkExtraction(agent) {
  it('learns from a turn, with a schema that the server can hold the model to', async () => {
    await resetLearner(agent);
    await agent.rig.say(MESSAGE);
    assert.deepEqual(await agent.rig.act('flush'), { pending: 0, failed: 0 });
    await assertLearnt(agent);

    // The steering replaced the schema, so the request goes once more as the agent made it.
    const { path, body } = agent.calls.find((call) => asksForJson(call.body));
    const unsteered = { ...body, ...agent.route.limit(24, body), stream: false };
    agent.proxy.steer();
    const response = await fetch(agent.proxy.url + path, {
      method: 'POST',
      headers: { 'content-type': 'application/json', authorization: `Bearer ${KEY}` },
      body: JSON.stringify(unsteered),
    });
    const answer = await response.json();
    assert.equal(response.status, 200);
    const [firstField] = (body.format ?? body.response_format.json_schema.schema).required;
    assert.match((answer.choices?.[0] ?? answer).message.content, new RegExp(`^\\s*{\\s*"${firstField}"`));
  });
}

function checkSummary(agent) {
  it('summarises old messages, and sends the summary in their place', async () => {
    await agent.reset({ agent: { context: 'summary', contextSize: 2 } });
    const isSummary = (body) => JSON.stringify(body.messages ?? '').includes('<messages>');
    agent.proxy.steer((body) => (isSummary(body) ? saying(agent.route, body, 'The user has beehives.') : undefined));
    for (const message of ['I keep bees.', 'Name a tree.', 'Name a river.']) await agent.rig.say(message);
    assert.deepEqual(await agent.rig.act('flush'), { pending: 0, failed: 0 });
    assert.match(promptOf(agent.calls.find(({ body }) => isSummary(body))), /I keep bees/);

    await agent.rig.say('What do I keep?');
    const turn = agent.calls.findLast(({ body }) => !isSummary(body));
    assert.match(promptOf(turn), /The user has beehives/);
    assert.ok(!turn.body.messages.some(({ role, content }) => role === 'user' && content === 'I keep bees.'));
  });
}

function checkOutage(agent) {
  describe('when the server is killed', () => {
    afterEach(function () {
      if (this.currentTest.state === 'failed') return agent.real.server.restart();
    });

    it('fails the turn that was streaming, and keeps nothing of its half answer', async () => {
      const { outcome } = await startEndlessTurn(agent);
      await agent.real.server.stop();
      assertError(await outcome, 'model-error');

      await agent.real.server.restart();
      await agent.rig.say(STORY);
      assert.deepEqual(
        agent.calls.at(-1).body.messages.filter(({ role }) => role === 'assistant'),
        [],
      );
    });

    it('pauses learning, says so, and learns after the restart with no click', async () => {
      await resetLearner(agent);
      await agent.real.server.stop();
      await agent.rig.act('messages.add', [{ role: 'user', text: MESSAGE }]);
      await eventually(() => assert.match(agent.statuses.join('\n'), /paused/i));

      await agent.real.server.restart();
      await eventually(() => assertLearnt(agent), 180_000);
    });
  });
}

module.exports = { checkExtraction, checkOutage, checkSummary };
