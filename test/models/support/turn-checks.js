const assert = require('node:assert/strict');
const { eventually } = require('#harness/eventually');
const { tool } = require('#harness/http-flows');
const { assertError } = require('#support/use-rig');
const { promptOf } = require('./real-agent');
const { once, rambling } = require('./routes');

const STORY = 'Tell me a long story about a lighthouse.';
/** Fewer tokens than any answer has, so that each ends at the limit. */
const BRIEF = { maxOutputTokens: 3 };

function checkTurns(agent) {
  it('answers, counts tokens, and sends the history with the next turn', async () => {
    await agent.reset({ model: BRIEF });
    const first = await agent.rig.say(STORY);
    assert.match(first.payload, /\w/);
    assert.match(first.agent.model, /smollm2-135m/);
    assert.equal(first.agent.finishReason, 'length');
    assert.equal(first.agent.usage.outputTokens, BRIEF.maxOutputTokens);

    const second = await agent.rig.say('Go on.');
    assert.ok(promptOf(agent.calls[1]).includes(JSON.stringify(first.payload.trim()).slice(1, -1)));
    assert.ok(second.agent.usage.inputTokens > first.agent.usage.inputTokens + 8);
    assert.deepEqual(
      second.agent.warnings.filter((warning) => /prompt/.test(warning)),
      [],
    );
  });

  it('streams pieces that add up to the reply, and still counts tokens', async () => {
    await agent.reset({ model: BRIEF, agent: { stream: true } });
    const reply = await agent.rig.say(STORY);
    await eventually(() => assert.equal(agent.pieces.join('').trim(), reply.payload.trim()));
    assert.ok(agent.pieces.length > 1);
    assert.equal(reply.agent.usage.outputTokens, BRIEF.maxOutputTokens);
    assert.ok(reply.agent.usage.inputTokens > 20);
  });
}

function checkToolCall(agent) {
  it('runs a tool that the model calls, and the server takes the call and its result back', async () => {
    const parameters = { type: 'object', properties: { room: { type: 'string' } }, required: ['room'] };
    const work = 'msg.payload = `The ${msg.payload.room} lamp is on.`; return msg;';
    const nodes = [tool('lamp', { parameters: JSON.stringify(parameters) }, work)];
    await agent.reset({ agent: { tools: ['lamp'] }, nodes });
    agent.proxy.steer(once((body) => agent.route.call(body, 'lamp', { room: 'attic' })));

    const reply = await agent.rig.say('Turn on the lamp in the attic.');
    assert.equal(reply.agent.iterations, 2);
    assert.deepEqual(
      agent.calls.map(({ status }) => status),
      [200, 200],
    );
    assert.match(promptOf(agent.calls[1]), /The attic lamp is on/);
  });
}

function checkStructuredOutput(agent) {
  it('gets an object that fits the output schema at the first try', async () => {
    const properties = { colour: { type: 'string', enum: ['ochre', 'teal'] }, bright: { type: 'boolean' } };
    const schema = { type: 'object', properties, required: ['colour', 'bright'], additionalProperties: false };
    await agent.reset({ agent: { outputSchema: JSON.stringify(schema) }, model: { maxOutputTokens: 100 } });
    const { payload } = await agent.rig.say('Pick a colour.');
    assert.match(payload.colour, /^(ochre|teal)$/);
    assert.equal(typeof payload.bright, 'boolean');
    assert.equal(agent.calls.length, 1);
  });
}

/** Resolves once the first text of an endless answer has left the agent. */
async function startEndlessTurn(agent) {
  await agent.reset({ agent: { stream: true } });
  agent.proxy.steer(once((body) => rambling(agent.route, body)));
  const outcome = agent.rig.send(STORY);
  await eventually(() => assert.ok(agent.pieces.length > 0), 120_000);
  return { outcome };
}

function checkCancel(agent) {
  it('cancels a running turn, hangs up on the server, and takes the next turn', async () => {
    const { outcome } = await startEndlessTurn(agent);
    assert.equal(await agent.rig.act('turn.cancel'), 1);
    assertError(await outcome, 'interrupted');
    await eventually(() => assert.ok(agent.calls[0].broken));
    assert.match((await agent.rig.say(STORY)).payload, /\w/);
  });
}

module.exports = { checkCancel, checkStructuredOutput, checkToolCall, checkTurns, startEndlessTurn, STORY };
