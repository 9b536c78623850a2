const assert = require('node:assert/strict');
const { exposed, functionNode } = require('#harness/http-flows');
const { assertError, useAgent } = require('#support/use-rig');

describe('a conversation', () => {
  let rig;
  useAgent((started) => (rig = started));

  for (const provider of ['openai', 'openai-compatible']) {
    it(`is answered and remembered across a restart with ${provider}`, async () => {
      await rig.reset({
        model: { provider, temperature: '0.5', extraBody: '{"seed": 7}' },
        apiKey: 'key',
        agent: { systemInstruction: 'Be brief.' },
      });
      rig.server.script(() => ({ text: 'Hello Ada', usage: { input: 10, output: 2 } }));
      const reply = await rig.say('I am Ada', { sessionId: 's', topic: 'kept', metadata: { ticket: 'T-99' } });
      assert.equal(reply.payload, 'Hello Ada');
      assert.equal(reply.topic, 'kept');
      assert.deepEqual(reply.agent, {
        id: 'agent',
        runId: reply.agent.runId,
        sessionId: 's',
        userId: null,
        metadata: { ticket: 'T-99' },
        iterations: 1,
        usage: { inputTokens: 10, outputTokens: 2, totalTokens: 12, cachedTokens: 0 },
        model: 'scripted',
        finishReason: 'stop',
        warnings: [],
        sources: [],
      });

      await rig.nodeRed.restart();
      await rig.say('Who am I?', { sessionId: 's' });
      assert.deepEqual(rig.heard, ['I am Ada', 'Hello Ada', 'Who am I?']);
      assert.match(
        rig.prompt.system,
        /^Be brief\.\n\nCurrent date and time: \w+day, \d{4}-\d\d-\d\d \d\d:\d\d \(.+, GMT.*\)\.$/,
      );
      assert.equal(rig.prompt.protocol, provider === 'openai' ? 'responses' : 'chat');
      assert.equal(rig.prompt.body.store, provider === 'openai' ? false : undefined);
      assert.deepEqual([rig.prompt.body.seed, rig.prompt.body.temperature], [7, 0.5]);
      assert.doesNotMatch(JSON.stringify(rig.server.requests), /T-99/);
      const usage = await rig.act('facts.get', { key: '__usage' }, { sessionId: 's' });
      assert.deepEqual(usage.value, { inputTokens: 20, outputTokens: 4, totalTokens: 24, calls: 2 });
    });
  }

  it('takes numbers, booleans and objects as text', async () => {
    await rig.reset({ agent: { context: 'none' } });
    for (const [payload, text] of [
      [0, '0'],
      [false, 'false'],
      [{ a: [1] }, '{"a":[1]}'],
    ]) {
      await rig.say(payload);
      assert.deepEqual(rig.heard, [text]);
    }
  });

  it('takes a Buffer as strict UTF-8', async () => {
    const decode = functionNode('bytes', 'msg.payload = Buffer.from(msg.payload); return msg;', ['agent']);
    await rig.reset({ nodes: [decode, exposed('/bytes', 'bytes').slice(0, 2)] });
    await rig.say([0x47, 0xc3, 0xbc], {}, '/bytes');
    assert.deepEqual(rig.heard, ['Gü']);
    assertError(await rig.post('/bytes', { payload: [0x47, 0xfc] }), 'invalid-input', /not UTF-8/);
  });

  it('reads typed properties and writes a nested output', async () => {
    await rig.reset({
      agent: {
        systemInstruction: '"You serve " & topic',
        systemInstructionType: 'jsonata',
        sessionId: 'chat.id',
        sessionIdType: 'msg',
        output: 'payload.content',
      },
    });
    const reply = await rig.say('Hi', { topic: 'room 4', chat: { id: 5 }, userName: 'Ada\nL.' });
    assert.deepEqual(reply.payload, { content: 'ok' });
    assert.equal(reply.agent.sessionId, '5');
    assert.match(rig.prompt.system, /^You serve room 4/);
    assert.deepEqual(rig.heard, ['Ada L.: Hi']);
    assertError(await rig.send('Hi'), 'session-required', /msg\.chat\.id/);
  });

  it('keeps reasoning out of the reply and of history', async () => {
    await rig.reset();
    for (const answer of [
      { text: '<think>hm</think>\n\nYes' },
      { text: 'hm</think>Yes' },
      { text: 'Yes', reasoning: 'hm' },
    ]) {
      rig.server.script(() => answer);
      assert.equal((await rig.say('Well?')).payload, 'Yes');
    }
    assert.doesNotMatch(JSON.stringify(rig.prompt.body.messages), /hm/);
  });

  it('keeps NUL, lone surrogates and emoji as they are, in text and in ids', async () => {
    await rig.reset({ memory: { scope: 'user' } });
    const odd = ['a\0b', 'a\ud800b', 'a\udc00b', 'a\ufffdb', 'a\uffff0000b', 'a😀b'];
    for (const text of odd) {
      await rig.say(text, { userId: text });
      await rig.act('facts.set', { key: text, kind: text, value: text }, { userId: text });
    }
    for (const text of odd) {
      assert.deepEqual(await rig.act('facts.list', {}, { userId: text }), [{ key: text, kind: text, value: text }]);
      const [request, ...others] = await rig.act('events.list', { method: 'agent.request' }, { userId: text });
      assert.deepEqual([request.userId, request.content.text, others], [text, text, []]);
    }
  });
});
