const assert = require('node:assert/strict');
const { action, agent, exposed, functionNode } = require('#harness/http-flows');
const { call } = require('#support/tool-helpers');
const { callsTools, useAgent } = require('#support/use-rig');

describe('sub-agents', () => {
  let rig;
  useAgent((started) => (rig = started));

  const link = (id, next) => agent(id, { systemInstruction: `I am ${id}.`, subAgents: next ? [next] : [] });
  /** Every agent passes the message on to its sub-agent, and repeats what came back. */
  function delegate(request) {
    const next = request.tools.find((name) => !name.startsWith('memory_'));
    return next ? callsTools(call(next, { message: 'Over to you' }))(request) : 'bottom';
  }

  it("run under the caller's session and user, with their own memory and no output", async () => {
    const helper = agent('helper', {
      name: 'Weather desk',
      description: 'Knows the weather',
      systemInstruction: 'topic',
      systemInstructionType: 'msg',
      wires: [['leak']],
    });
    await rig.reset({
      agent: { subAgents: ['helper'] },
      action: { agent: 'helper' },
      nodes: [helper, functionNode('leak', "node.warn('LEAKED');")],
    });
    rig.server.script(delegate);
    const ids = { sessionId: 's', userId: 'ada' };
    await rig.act('facts.set', { key: 'own', value: 'HELPER FACT' }, ids);
    assert.equal((await rig.say('Rain?', { ...ids, topic: 'Be a forecaster' })).payload, 'bottom');
    const [outer, inner] = rig.server.requests;
    assert.match(JSON.stringify(outer.body.tools), /"name":"weather_desk","description":"Knows the weather"/);
    assert.doesNotMatch(outer.system, /HELPER FACT/);
    assert.match(inner.system, /^Be a forecaster[^]*HELPER FACT/);
    const [request] = await rig.act('events.list', { method: 'agent.request' }, ids);
    assert.deepEqual([request.agentId, request.userId, request.content.text], ['helper', 'ada', 'Over to you']);
    assert.doesNotMatch(rig.nodeRed.log(), /LEAKED/);
  });

  it('learn into their own graph in the same turn as their orchestrator', async () => {
    const graph = { persistentMemoryEnabled: true };
    await rig.reset({
      agent: { ...graph, subAgents: ['helper'] },
      nodes: [
        agent('helper', graph),
        action('helper-action', { agent: 'helper' }),
        exposed('/helper', 'helper-action'),
      ],
    });
    rig.server.script((request) => {
      if (request.schemaName !== 'memory_extraction') {
        return request.tools.includes('helper')
          ? callsTools(call('helper', { message: 'I like Rain' }))(request)
          : 'ok';
      }
      // Each extraction claims both, and each agent keeps what it was told.
      return {
        json: {
          relationships: ['Tea', 'Rain'].map((target) => ({
            source: 'user',
            type: 'likes',
            target,
            evidence: `I like ${target}`,
          })),
        },
      };
    });
    await rig.say('I like Tea');
    assert.deepEqual(await rig.act('flush'), { pending: 0, failed: 0 });
    const liked = async (path) => (await rig.act('graph.get', {}, {}, path)).relationships.map(({ target }) => target);
    assert.deepEqual([await liked('/memory'), await liked('/helper')], [['Tea'], ['Rain']]);
  });

  it('refuse a cycle at once, also when entered from both ends', async () => {
    await rig.reset({ agent: { subAgents: ['b'] }, nodes: [link('b', 'agent'), exposed('/b', 'b')] });
    rig.server.script(delegate);
    assert.match((await rig.say('Go')).payload, /cycle/);
    for (const reply of await Promise.all([rig.say('Go'), rig.say('Go', {}, '/b')]))
      assert.match(reply.payload, /cycle/);
  });

  it('go five deep and no deeper', async () => {
    const chain = (depth) => ({
      agent: { subAgents: ['d1'] },
      nodes: Array.from({ length: depth }, (_, n) => link(`d${n + 1}`, n + 1 < depth && `d${n + 2}`)),
    });
    await rig.reset(chain(5));
    rig.server.script(delegate);
    assert.equal((await rig.say('Go')).payload, 'bottom');
    await rig.deploy(chain(6));
    assert.match((await rig.say('Go')).payload, /depth of 5/);
  });
});
