const assert = require('node:assert/strict');
const { mock } = require('node:test');
const { Turnstile } = require('#lib/agent/scheduling/turnstile');
const { agent } = require('#harness/http-flows');
const { call } = require('#support/tool-helpers');
const { callsTools, useAgent } = require('#support/use-rig');

describe('the line before a database server', () => {
  let rig;
  useAgent((started) => (rig = started));
  afterEach(() => mock.restoreAll());

  it("takes messages as they came, and a sub-agent's turn before them all", async () => {
    await rig.reset({ agent: { subAgents: ['helper'] }, nodes: [agent('helper')] });
    const passes = mock.method(Turnstile.prototype, 'pass').mock;
    await rig.say('First');
    const delegate = callsTools(call('helper', { message: 'Over to you' }));
    rig.server.script((request) => (request.tools.includes('helper') ? delegate(request) : 'ok'));
    await rig.say('Second', { sessionId: 'other' });
    const [first, second, delegated] = passes.calls.map(({ arguments: [arrivedAt] }) => arrivedAt);
    assert.ok(delegated < first && first < second, `${delegated}, ${first}, ${second}`);
  });
});
