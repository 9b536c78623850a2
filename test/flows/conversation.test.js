const assert = require('node:assert/strict');
const { setTimeout: sleep } = require('node:timers/promises');
const { eventually } = require('#support/eventually');
const { agent, exposed, functionNode } = require('#support/http-flows');
const { assertError, gate, useRig } = require('./use-rig');

const echo = ({ lastUser }) => `re: ${lastUser}`;
const isSummary = ({ system }) => system.includes('running summary');

describe('a conversation', () => {
  let rig;
  useRig((started) => (rig = started));

  async function talk(...texts) {
    for (const text of texts) await rig.say(text);
  }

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
        usage: { inputTokens: 10, outputTokens: 2, totalTokens: 12 },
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

  describe('context', () => {
    it('full sends everything', async () => {
      await rig.reset({ agent: { context: 'full', contextSize: 2 } });
      const old = Array.from({ length: 500 }, (_, n) => ({ role: n % 2 ? 'assistant' : 'user', text: `m${n}` }));
      await rig.act('messages.add', old);
      await talk('now');
      assert.deepEqual(rig.heard, [...old.map(({ text }) => text), 'now']);
    });

    it('lastn rounds up to whole turns', async () => {
      await rig.reset({ agent: { contextSize: '3' } });
      rig.server.script(echo);
      await talk('a', 'b', 'c', 'd');
      assert.deepEqual(rig.heard, ['b', 're: b', 'c', 're: c', 'd']);
    });

    it('none sends facts but no history, and still records', async () => {
      await rig.reset({ agent: { context: 'none' } });
      await rig.act('facts.set', { key: 'city', value: 'Bern' });
      await talk('a', 'b');
      assert.deepEqual(rig.heard, ['b']);
      assert.match(rig.prompt.system, /- city \(fact\): Bern/);
      assert.equal((await rig.act('events.list', { method: 'agent.response' })).length, 2);
    });

    it('summary sends the summary and every message after it', async () => {
      await rig.reset({ agent: { context: 'summary', contextSize: 2 } });
      rig.server.script((request) =>
        isSummary(request) ? { text: 'SUMMARY', usage: { input: 1000, output: 0 } } : echo(request),
      );
      await talk('a', 'b', 'c');
      await rig.act('flush');
      assert.match(
        rig.server.requests.find(isSummary).lastUser,
        /User: a\nAssistant: re: a\nUser: b\nAssistant: re: b\n<\/messages>/,
      );
      await talk('d');
      assert.match(rig.prompt.system, /<summary>\n.*\nSUMMARY\n<\/summary>/);
      assert.deepEqual(rig.heard, ['c', 're: c', 'd']);
      assert.equal((await rig.act('facts.get', { key: '__summary' })).kind, 'summary');
      const { value } = await rig.act('facts.get', { key: '__usage' });
      assert.equal(value.calls, 5);
      assert.ok(value.inputTokens >= 1000);
    });

    for (const [fault, answer] of [
      ['a 429', { status: 429 }],
      ['an empty answer', { text: ' ' }],
    ]) {
      it(`keeps the old summary and every message after ${fault}, and tries again`, async () => {
        await rig.reset({ agent: { context: 'summary', contextSize: 2 } });
        let summariser = 'OLD';
        rig.server.script((request) => (isSummary(request) ? summariser : echo(request)));
        await talk('a', 'b', 'c');
        await rig.act('flush');
        summariser = answer;
        await talk('d', 'e');
        assert.deepEqual(await rig.act('flush'), { pending: 1, failed: 0 });
        await talk('f');
        assert.match(rig.prompt.system, /OLD/);
        assert.deepEqual(rig.heard, ['c', 're: c', 'd', 're: d', 'e', 're: e', 'f']);
        summariser = 'NEW';
        await eventually(async () =>
          assert.equal((await rig.act('facts.get', { key: '__summary' })).value.text, 'NEW'),
        );
        assert.match(rig.server.requests.findLast(isSummary).lastUser, /OLD[^]*User: c/);
      });
    }

    it('starts afresh after history.clear, even if a fold was running', async () => {
      await rig.reset({ agent: { context: 'summary', contextSize: 2 } });
      const fold = gate();
      rig.server.script((request) => (isSummary(request) ? fold : echo(request)));
      await rig.act('facts.set', { key: 'city', value: 'Bern' });
      await talk('a', 'b', 'c');
      await rig.server.waitFor(isSummary);
      await rig.act('history.clear');
      fold.open('STALE');
      await sleep(200);
      await talk('d');
      assert.deepEqual(rig.heard, ['d']);
      assert.doesNotMatch(rig.prompt.system, /STALE/);
      assert.match(rig.prompt.system, /Bern/);
      assert.equal((await rig.act('events.list', { method: 'agent.request' })).length, 4);
    });

    it('drops the oldest history past maxPromptChars, with a warning', async () => {
      await rig.reset({ agent: { context: 'full' }, model: { maxPromptChars: 1000 } });
      const [a, b, c] = ['a', 'b', 'c'].map((letter) => letter.repeat(400));
      await talk(a, b, c);
      assert.deepEqual(rig.heard, [b, 'ok', c]);
      const [warning] = await rig.act('events.list', { method: 'agent.warning' });
      assert.match(warning.content.message, /1,000 characters. Left out: the oldest history/);
    });
  });

  describe('sessions and users', () => {
    it('tells ids apart exactly, and takes 7 and "7" as one', async () => {
      await rig.reset({ memory: { scope: 'user' } });
      const ids = ['a_b', 'a-b', 'a%b', 'A_B', 7];
      for (const userId of ids) {
        await rig.say(`from ${userId}`, { userId });
        await rig.act('facts.set', { key: 'me', value: `is ${userId}` }, { userId });
      }
      for (const userId of ids.map(String)) {
        await rig.say('again', { userId });
        assert.deepEqual(rig.heard, [`from ${userId}`, 'ok', 'again']);
        assert.deepEqual(rig.prompt.system.match(/- me .*/g), [`- me (fact): is ${userId}`]);
      }
    });

    it('shares a session under Session scope and splits it by user under User scope', async () => {
      for (const [scope, heard] of [
        ['session', ['Ada: one', 'ok', 'Bo: two']],
        ['user', ['Bo: two']],
      ]) {
        await rig.reset({ memory: { scope } });
        await rig.say('one', { sessionId: 'room', userId: 'a', userName: 'Ada' });
        await rig.say('two', { sessionId: 'room', userId: 'b', userName: 'Bo' });
        assert.deepEqual(rig.heard, heard);
      }
    });

    it("lets nobody else name a user's own session", async () => {
      await rig.reset();
      const { sessionId } = (await rig.say('secret', { userId: 'ada' })).agent;
      assertError(await rig.send('hi', { sessionId, userId: 'bo' }), 'invalid-input', /reserved/);
      assertError(await rig.send('hi', { sessionId }), 'invalid-input');
      await rig.say('hi', { sessionId: 'ada' });
      assert.deepEqual(rig.heard, ['hi']);
      assert.equal((await rig.say('hi')).agent.sessionId, 'default');
    });

    it('runs messages sent in the same tick in order', async () => {
      const burst = functionNode(
        'burst',
        "return [['a', 'b'].map((payload) => ({ payload })).concat({ ...msg, payload: 'c' })];",
        ['agent'],
      );
      await rig.reset({
        agent: { userMessage: '$string(payload)', userMessageType: 'jsonata' },
        nodes: [burst, exposed('/burst', 'burst').slice(0, 2)],
      });
      rig.server.script(echo);
      await rig.post('/burst', {});
      assert.deepEqual(rig.heard, ['a', 're: a', 'b', 're: b', 'c']);
    });

    async function whileBusy(whenBusy) {
      await rig.reset({ agent: { whenBusy } });
      const first = gate();
      rig.server.script((request) => (request.lastUser === 'first' ? first : echo(request)));
      const running = rig.send('first');
      await rig.server.waitFor(() => true);
      return { first, running };
    }

    it('serves other sessions and actions while one is busy, and rejects its own on request', async () => {
      const { first, running } = await whileBusy('reject');
      assert.equal((await rig.say('other', { sessionId: 'other' })).payload, 're: other');
      await rig.act('facts.set', { key: 'a', value: 1 });
      assertError(await rig.send('second'), 'busy');
      first.open('done');
      assert.equal((await running).payload, 'done');
    });

    it('keeps only the newest waiting message with "latest"', async () => {
      const { first, running } = await whileBusy('latest');
      const waiting = [rig.send('second'), rig.send('third')];
      assertError(await Promise.race(waiting), 'busy');
      first.open('done');
      const replies = await Promise.all([running, ...waiting]);
      assert.equal(replies.filter((reply) => reply.error).length, 1);
      assert.equal(rig.heard.length, 3);
    });

    it('shares memory between two nodes with one agentId, and says so', async () => {
      await rig.reset({
        agent: { agentId: 'shared' },
        nodes: [agent('twin', { agentId: 'shared' }), exposed('/twin', 'twin')],
      });
      await rig.say('one');
      await rig.say('two', {}, '/twin');
      assert.deepEqual(rig.heard, ['one', 'ok', 'two']);
      assert.match(rig.nodeRed.log(), /shares its memory with twin/);
    });
  });

  it('loses no answered turn to kill -9 under load', async () => {
    await rig.reset();
    const answered = new Map();
    let total = 0;
    const sessions = Array.from({ length: 20 }, async (_, session) => {
      answered.set(session, []);
      for (let turn = 0; turn < 500; turn += 1) {
        const reply = await rig.send(`turn ${turn}`, { sessionId: session }).catch(() => null);
        if (!reply) return;
        answered.get(session).push(reply.agent.runId);
        if (++total === 150) await rig.nodeRed.kill();
      }
    });
    await Promise.all(sessions);
    await rig.nodeRed.restart();
    for (const [sessionId, runIds] of answered) {
      const stored = await rig.act('events.list', { method: 'agent.response', limit: 1000 }, { sessionId });
      assert.deepEqual(stored.map(({ runId }) => runId).slice(0, runIds.length), runIds);
    }
    if (rig.storage.engine === 'sqlite') {
      const database = require('better-sqlite3')(rig.storage.file, { readonly: true });
      assert.equal(database.pragma('integrity_check', { simple: true }), 'ok');
      database.close();
    }
  });
});
