const assert = require('node:assert/strict');
const { eventually } = require('#harness/eventually');
const { agent, exposed, functionNode, tool } = require('#harness/http-flows');
const { callsTools, useAgent } = require('#support/use-rig');
const { call, returns, shapeOf } = require('#support/tool-helpers');

const LEVEL = {
  type: 'object',
  properties: { level: { type: 'integer' }, room: { type: 'string', default: 'hall' } },
  required: ['level'],
};

describe('tools', () => {
  let rig;
  useAgent((started) => (rig = started));

  async function replyTo(...calls) {
    rig.server.script(callsTools(...calls));
    return (await rig.say('Go')).payload;
  }

  it('get validated arguments and the run, and return their payload', async () => {
    const report = 'msg.payload = { ...msg.payload, who: msg.agent.userId, meta: msg.agent.metadata }; return msg;';
    await rig.reset({ agent: { tools: ['dim'] }, nodes: [tool('dim', { parameters: JSON.stringify(LEVEL) }, report)] });
    rig.server.script(callsTools(call('dim', { level: 3, room: null })));
    const reply = await rig.say('Dim', { userId: 'ada', metadata: [1] });
    assert.deepEqual(JSON.parse(reply.payload), { level: 3, room: 'hall', who: 'ada', meta: [1] });
  });

  it('have valid and distinct names, whatever was typed', async () => {
    const names = [
      'Turn on lamp',
      'turn on lamp!',
      'Température été',
      '开灯',
      'memory_read',
      '3D print',
      'x'.repeat(70),
      'x'.repeat(71),
    ];
    await rig.reset({
      agent: { memoryTools: 'read', tools: names.map((_, n) => `t${n}`) },
      nodes: names.map((name, n) => returns(`t${n}`, `t${n}`, { name })),
    });
    assert.equal(await replyTo(call('turn_on_lamp_2'), call('memory_read_2')), 't1 | t4');
    const expected = [
      'turn_on_lamp',
      'turn_on_lamp_2',
      'temperature_ete',
      'tool_grxr',
      'memory_read_2',
      'tool_3d_print',
      'x'.repeat(64),
      `${'x'.repeat(62)}_2`,
    ];
    assert.deepEqual(rig.prompt.tools, ['memory_read', ...expected]);
  });

  it('of one step run side by side', async () => {
    const meet = `flow.set('here', (flow.get('here') ?? 0) + 1);
      while (flow.get('here') < 2) await new Promise((resolve) => setTimeout(resolve, 10));
      msg.payload = 'met'; return msg;`;
    await rig.reset({
      agent: { tools: ['a', 'b'] },
      nodes: [tool('a', { timeout: 5 }, meet), tool('b', { timeout: 5 }, meet)],
    });
    assert.equal(await replyTo({ ...call('a'), id: 'same' }, { ...call('b'), id: 'same' }), 'met | met');
  });

  it('send every fault back to the model, and the session goes on', async () => {
    await rig.reset({
      agent: { tools: ['dim', 'throws', 'silent', 'twice', 'again'] },
      nodes: [
        tool('dim', { parameters: LEVEL }),
        tool('throws', {}, 'throw new Error("fuse blown");'),
        tool('silent', { timeout: '0.2' }, 'return null;'),
        tool('twice', {}, 'return [[{ ...msg, payload: "first" }, { ...msg, payload: "second" }]];'),
        { id: 'again', type: 'agent-tool', name: 'again', wires: [['agent']] },
        { id: 'again-catch', type: 'catch', scope: ['agent'], wires: [['twice-result']] },
      ],
    });
    assert.match(
      await replyTo(call('dim', { level: 'high' })),
      /^Error: Invalid arguments: arguments\.level must be integer/,
    );
    assert.match(await replyTo(call('dim', '{"level": ')), /^Error: Invalid arguments/);
    assert.match(await replyTo(call('no such tool')), /^Error: There is no tool.*dim, throws/);
    assert.equal(await replyTo(call('throws')), 'Error: fuse blown');
    assert.match(await replyTo(call('silent')), /^Error: The tool timed out.*0\.2 s/);
    assert.equal(await replyTo(call('twice')), 'first');
    await eventually(() => assert.match(rig.nodeRed.log(), /its call was answered already/));
    assert.match(await replyTo(call('again')), /^Error: The call would be a cycle/);
    rig.server.script(() => 'fine');
    assert.equal((await rig.say('Still there?')).payload, 'fine');
  });

  it('time out, and no more, when their flow sends a new message to the same session', async () => {
    await rig.reset({
      agent: { tools: ['again'] },
      nodes: [
        { id: 'again', type: 'agent-tool', name: 'again', timeout: 0.3, wires: [['anew']] },
        functionNode('anew', "return { payload: 'inner' };", ['agent']),
      ],
    });
    rig.server.script((request) => (request.lastUser === 'inner' ? 'inner reply' : callsTools(call('again'))(request)));
    assert.match((await rig.say('Go')).payload, /timed out/);
    await rig.server.waitFor(({ lastUser }) => lastUser === 'inner');
  });

  it('are replayed with their results, whole turns at a time', async () => {
    await rig.reset({
      agent: { tools: ['lamp', 'fan'], contextSize: 3 },
      nodes: [returns('lamp', 'lit'), returns('fan', 'spinning')],
    });
    await replyTo(call('lamp'));
    await replyTo(call('lamp'), call('fan'));
    await replyTo(call('fan'));
    rig.server.script(() => 'ok');
    await rig.say('Now the heater');
    assert.deepEqual(shapeOf(rig.prompt.messages), [
      ...['user: Go', 'lamp+fan', 'tool: lit', 'tool: spinning', 'assistant: lit | spinning'],
      ...['user: Go', 'fan', 'tool: spinning', 'assistant: spinning', 'user: Now the heater'],
    ]);
  });

  for (const provider of ['openai', 'openai-compatible']) {
    for (const stream of [false, true]) {
      it(`keep a reasoning signature across a restart (${provider}${stream ? ', streamed' : ''})`, async () => {
        const signature = `sig/sk-${'Ab1'.repeat(12)}==`;
        await rig.reset({
          model: { provider, model: 'gpt-5' },
          agent: { tools: ['lamp'], stream },
          nodes: [returns('lamp', 'lit')],
        });
        await replyTo({ ...call('lamp'), signature });
        await rig.nodeRed.restart();
        rig.server.script(() => 'ok');
        await rig.say('And?');
        assert.equal(rig.prompt.messages[1].toolCalls[0].signature, signature);
      });
    }
  }

  it('have a 2 MB result cut with a marker', async () => {
    await rig.reset({
      agent: { tools: ['dump'] },
      nodes: [tool('dump', {}, "msg.payload = 'x'.repeat(msg.payload.size); return msg;")],
    });
    assert.equal(
      await replyTo(call('dump', { size: 2_000_000 })),
      `${'x'.repeat(32_000)}\n[cut: 1,968,000 more characters]`,
    );
    assert.match(await replyTo(call('dump', { size: 32_001 })), /^x{32000}\n\[cut: 1 more/);
    assert.equal(await replyTo(call('dump', { size: 32_000 })), 'x'.repeat(32_000));
  });

  it('replay as interrupted after a redeploy', async () => {
    const flow = { agent: { tools: ['slow'] }, nodes: [tool('slow', {}, 'return null;')] };
    await rig.reset(flow);
    rig.server.script(callsTools(call('slow')));
    const first = rig.send('Go').catch(() => {});
    await eventually(async () => assert.equal((await rig.act('events.list', { method: 'tool.request' })).length, 1));
    await rig.deploy(flow);
    await first;
    rig.server.script(() => 'ok');
    await rig.say('Next');
    assert.match(
      shapeOf(rig.prompt.messages).join('\n'),
      /^user: Go\nslow\ntool: The call was interrupted.*\nassistant: .*\nuser: Next$/,
    );
  });

  it('work from another tab, and after a partial deploy', async () => {
    const flowWith = (text) => ({
      agent: { tools: ['lamp', 'gone'] },
      nodes: [returns('lamp', text, { z: 'other', description: text })],
    });
    await rig.reset(flowWith('old'));
    assert.equal(await replyTo(call('lamp')), 'old');
    await rig.deploy(flowWith('new'), 'nodes');
    assert.equal(await replyTo(call('lamp')), 'new');
    assert.match(
      (await rig.act('events.list', { method: 'agent.warning' }))[0].content.message,
      /"gone" is not running/,
    );
  });

  for (const tools of [['where'], ['where', 'outer']]) {
    it(`belong to their own subflow instance (${tools.length} listed)`, async () => {
      const instance = (id) =>
        [{ id, type: 'subflow:room', env: [{ name: 'ROOM', type: 'str', value: id }] }, exposed(`/${id}`, id)].flat();
      await rig.reset({
        nodes: [
          {
            id: 'room',
            type: 'subflow',
            name: 'Room',
            in: [{ wires: [{ id: 'inner' }] }],
            out: [{ wires: [{ id: 'inner', port: 0 }] }],
          },
          agent('inner', { z: 'room', tools, wires: [[]] }),
          // Node-RED would take a name that equals a node's id for a reference, and rewrite it.
          tool('where', { z: 'room', name: 'Where' }, "msg.payload = env.get('ROOM'); return msg;"),
          returns('outer', 'outside', { name: 'Outer' }),
          instance('attic'),
          instance('cellar'),
        ],
      });
      rig.server.script(callsTools(...['Where', 'Outer'].slice(0, tools.length).map((name) => call(name))));
      for (const room of ['attic', 'cellar']) {
        const reply = await rig.say('Go', {}, `/${room}`);
        assert.deepEqual(
          [reply.payload, reply.agent.id],
          [[room, 'outside'].slice(0, tools.length).join(' | '), `${room}-inner`],
        );
      }
    });
  }
});
