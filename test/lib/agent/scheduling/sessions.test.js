const assert = require('node:assert/strict');
const { agent, exposed, functionNode } = require('#harness/http-flows');
const { assertError, echo, gate, useAgent } = require('#support/use-rig');

describe('sessions and users', () => {
  let rig;
  useAgent((started) => (rig = started));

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
