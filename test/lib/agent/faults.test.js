const assert = require('node:assert/strict');
const { eventually } = require('#harness/eventually');
const { agent, tool } = require('#harness/http-flows');
const { Turn } = require('#lib/agent/turn/turn');
const { assertError, useAgent } = require('#support/use-rig');

describe('an agent', () => {
  let rig;
  useAgent((started) => (rig = started));

  it('calls a fault of its own that, and logs the stack', async () => {
    await rig.reset();
    const { run } = Turn.prototype;
    Turn.prototype.run = function brokenRun() {
      return null.step;
    };
    const reply = await rig.send('Hi').finally(() => (Turn.prototype.run = run));
    assertError(reply, 'internal-error', /reading 'step'/);
    assert.match(rig.nodeRed.log(), /TypeError[^]*brokenRun/);
    await rig.say('Hi');
  });

  it('takes a blank user id for none', async () => {
    await rig.reset({ memory: { scope: 'user' } });
    for (const userId of [' ', '\t\n', '\u00a0\u200b']) assertError(await rig.send('Hi', { userId }), 'user-required');
    assertError(await rig.post('/memory', { action: 'facts.list', userId: ' ' }), 'user-required');
  });

  it('says when its reply stopped at the token limit', async () => {
    await rig.reset();
    rig.server.script(() => ({ text: 'Half', finish: 'length' }));
    const { agent: info } = await rig.say('Hi');
    assert.equal(info.finishReason, 'length');
    assert.match(info.warnings[0], /cut off/);
  });

  it('resumes when a sub-agent is removed while its call waits for review', async () => {
    const nodes = [agent('helper', { tools: ['door'] }), tool('door', { approval: true })];
    await rig.reset({ agent: { subAgents: ['helper'] }, nodes });
    rig.server.script(({ tools, last }) => {
      if (last.role === 'tool') return `Told: ${last.text}`;
      return {
        toolCalls: [
          tools.includes('door') ? { name: 'door', input: {} } : { name: 'helper', input: { message: 'Open' } },
        ],
      };
    });
    assert.equal((await rig.say('Open')).review.tool, 'door');
    await rig.deploy({ agent: { subAgents: ['helper'] }, nodes });
    assert.equal((await rig.act('reviews.list')).length, 1);
    await rig.deploy();
    await eventually(async () => {
      const [response] = await rig.act('events.list', { method: 'agent.response' });
      assert.match(response?.content.text ?? '', /^Told: Error: The tool is no longer deployed/);
    });
    assert.deepEqual(await rig.act('reviews.list'), []);
  });
});
