const assert = require('node:assert/strict');
const { agent } = require('#harness/http-flows');
const { assertError, isExtraction, useAgent } = require('#support/use-rig');

describe('tokens', () => {
  let rig;
  useAgent((started) => (rig = started));

  const usage = { input: 40, output: 10 };
  const ann = { userId: 'ann' };

  it('are limited for each user and day, over all their sessions, before any call', async () => {
    await rig.reset({ agent: { tokenLimit: 100 } });
    const clock = await rig.startClock();
    rig.server.script(() => ({ text: 'ok', usage }));
    for (const sessionId of ['a', 'b']) await rig.say('Hi', { ...ann, sessionId });
    assertError(await rig.send('Hi', { ...ann, sessionId: 'c' }), 'limit-exceeded', /100 tokens today.*tokenLimit/);
    assert.equal(rig.server.requests.length, 2);
    await rig.say('Hi', { userId: 'bob', sessionId: 'a' });
    await clock.leap(25 * 3_600_000);
    await rig.say('Hi', ann);
  });

  it('are limited for each session when there is no user', async () => {
    await rig.reset({ agent: { tokenLimit: 50 } });
    rig.server.script(() => ({ text: 'ok', usage }));
    for (const sessionId of ['a', 'b']) await rig.say('Hi', { sessionId });
    assertError(await rig.send('Hi', { sessionId: 'a' }), 'limit-exceeded', /session/);
  });

  it('of sub-agents and background calls count, and are listed by purpose', async () => {
    await rig.reset({
      agent: { tokenLimit: 200, subAgents: ['helper'], persistentMemoryEnabled: true },
      nodes: [agent('helper')],
    });
    rig.server.script((request) => {
      if (isExtraction(request)) return { text: '{"entities":[]}', usage };
      const delegates = request.tools.includes('helper') && request.last.role === 'user';
      return delegates ? { toolCalls: [{ name: 'helper', input: { message: 'Help' } }], usage } : { text: 'ok', usage };
    });
    await rig.say('Hi', ann);
    await rig.act('flush');
    assertError(await rig.send('Hi', ann), 'limit-exceeded');
    const rows = await rig.act('usage', ann);
    assert.deepEqual(
      rows.map(({ userId, model, purpose, calls, totalTokens }) => [userId, model, purpose, calls, totalTokens]),
      [
        ['ann', 'scripted', 'extraction', 1, 50],
        ['ann', 'scripted', 'turn', 3, 150],
      ],
    );
    const { day } = rows[0];
    assert.equal((await rig.act('usage', { from: day, to: day })).length, 2);
    assert.deepEqual(await rig.act('usage', { to: '2020-01-01' }), []);
    assert.deepEqual(await rig.act('usage', { userId: 'bob' }), []);
  });

  it('are not listed for a query that is wrong', async () => {
    await rig.reset();
    const ask = (payload) => rig.post('/memory', { action: 'usage', payload });
    assertError(await ask({ from: '2026-02-30' }), 'invalid-input', /payload.from/);
    assertError(await ask({ from: '2026-02-03', to: '2026-02-01' }), 'invalid-input', /before/);
    assertError(await ask({ user: 'ann' }), 'invalid-input', /"user"/);
  });

  it('are spared by a lower limit on a message', async () => {
    await rig.reset({ agent: { maxInputChars: 5 } });
    await rig.say('12345');
    assertError(await rig.send('123456'), 'limit-exceeded', /limit is 5/);
  });
});
