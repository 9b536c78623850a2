const assert = require('node:assert/strict');
const { agent, exposed, functionNode } = require('#harness/http-flows');
const { call, returns, shapeOf } = require('#support/tool-helpers');
const { assertError, useAgent } = require('#support/use-rig');

describe('replies', () => {
  let rig;
  useAgent((started) => (rig = started));

  describe('with an output schema', () => {
    const outputSchema = {
      type: 'object',
      properties: { on: { type: 'boolean' }, note: { type: 'string' } },
      required: ['on'],
    };

    for (const provider of ['openai', 'openai-compatible']) {
      it(`end in a validated object, after one correction (${provider})`, async () => {
        await rig.reset({
          model: { provider },
          agent: { outputSchema, tools: ['lamp'] },
          nodes: [returns('lamp', 'lit')],
        });
        const answers = [
          { toolCalls: [call('lamp')] },
          '{"on": "yes"}',
          'Sorry:\n```json\n{"on": true}\n```',
          '{"on": false}',
        ];
        rig.server.script(() => answers.shift());
        assert.deepEqual((await rig.say('Lamp on')).payload, { on: true });
        assert.match(rig.prompt.lastUser, /answer\.on must be boolean/);
        assert.equal(rig.prompt.schemaName, 'reply');
        await rig.say('Off');
        assert.deepEqual(shapeOf(rig.prompt.messages), [
          'user: Lamp on',
          'lamp',
          'tool: lit',
          'assistant: {"on":true}',
          'user: Off',
        ]);
      });
    }

    it('fail when the correction is wrong too', async () => {
      await rig.reset({ agent: { outputSchema } });
      rig.server.script(() => 'It is on.');
      assertError(await rig.send('Lamp?'), 'model-error', /does not match the output schema.*not JSON/);
      assert.equal(rig.server.requests.length, 2);
    });

    it('work with a server that refuses schemas, which is asked only once', async () => {
      await rig.reset({ agent: { outputSchema, memoryTools: 'off' } });
      rig.server.script(({ schemaName }) => (schemaName ? { status: 400, error: 'unknown field' } : '{"on": true}'));
      for (const text of ['a', 'b']) assert.deepEqual((await rig.say(text)).payload, { on: true });
      assert.deepEqual(
        rig.server.requests.map(({ schemaName }) => schemaName),
        ['reply', undefined, undefined],
      );
      assert.match(rig.prompt.system, /"required":\["on"\]/);
    });
  });

  for (const provider of ['openai', 'openai-compatible']) {
    describe(`with streaming (${provider})`, () => {
      const gather = 'msg.req.pieces = [...(msg.req.pieces ?? []), [msg.payload, msg.agent.runId]];';
      const attach =
        'await new Promise((resolve) => setTimeout(resolve, 50)); msg.res._res.json({ ...msg, req: msg.req.pieces, res: null });';

      it('send the pieces on output 3, and the whole reply on output 1', async () => {
        const streamer = agent('streamer', { stream: true, tools: ['lamp'], wires: [['attach'], [], ['gather']] });
        const entry = exposed('/stream', 'streamer').slice(0, 2);
        await rig.reset({
          model: { provider },
          nodes: [
            streamer,
            entry,
            functionNode('gather', gather),
            functionNode('attach', attach),
            returns('lamp', 'lit'),
          ],
        });
        rig.server.script(({ last }) =>
          last.role === 'tool' ? '<think>let me see</think> The lamp is lit' : { toolCalls: [call('lamp')] },
        );
        const reply = await rig.say('Go', {}, '/stream');
        assert.equal(reply.payload, 'The lamp is lit');
        assert.equal(reply.req.map(([piece]) => piece).join(''), 'The lamp is lit');
        assert.ok(reply.req.length > 1 && reply.req.every(([, runId]) => runId === reply.agent.runId));
        assert.ok(reply.agent.usage.totalTokens > 0);
      });

      it('make a broken stream an error, never a short answer', async () => {
        await rig.reset({ model: { provider }, agent: { stream: true } });
        const text = 'one two three four';
        for (const fault of [{ breakAfter: 2 }, { endEarly: true }]) {
          rig.server.script(() => ({ text, ...fault }));
          assertError(await rig.send('Go'), 'model-error');
        }
        await rig.deploy({ model: { provider }, agent: { stream: true, timeout: 0.5 } });
        rig.server.script(() => ({ text, hang: true }));
        assertError(await rig.send('Go'), 'timeout');
        assert.deepEqual(await rig.act('events.list', { method: 'agent.response' }), []);
      });
    });
  }
});
