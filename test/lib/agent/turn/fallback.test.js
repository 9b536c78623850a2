const assert = require('node:assert/strict');
const { model, tool } = require('#harness/http-flows');
const { assertError, useAgent } = require('#support/use-rig');

describe('a fallback model', () => {
  let rig;
  useAgent((started) => (rig = started));

  const start = (agent = {}, nodes = []) =>
    rig.reset({
      agent: { fallbackModel: 'fallback', ...agent },
      nodes: [model(rig.server.url, { id: 'fallback', model: 'spare' }), ...nodes],
    });
  const mainAnswers = (reply) => rig.server.script((request) => (request.model === 'spare' ? 'from spare' : reply));
  const asked = () => rig.server.requests.splice(0).map((request) => request.model);

  for (const [cause, reply] of Object.entries({
    overloaded: { status: 503 },
    'rate-limited': { status: 429 },
    'out of credit': { status: 402 },
    silent: { hang: true },
  })) {
    it(`answers at once while the model is ${cause}, and later turns do not wait for that`, async () => {
      await start({ timeout: 100 });
      const clock = await rig.startClock();
      mainAnswers(reply);
      const answered = rig.say('Hi');
      await rig.server.waitFor(() => true);
      if (reply.hang) await clock.leap(100_000);
      const { payload, agent } = await answered;
      assert.deepEqual([payload, agent.model], ['from spare', 'spare']);
      assert.match(agent.warnings.join(), /fallback model "spare" answered.*"scripted"/);
      assert.deepEqual(asked(), ['scripted', 'spare']);
      await rig.say('Again');
      assert.deepEqual(asked(), ['spare']);
    });
  }

  it('gives way again when the model is back', async () => {
    await start();
    const clock = await rig.startClock();
    mainAnswers({ status: 503 });
    await rig.say('Hi');
    mainAnswers('from main');
    await clock.leap(31_000);
    const { payload, agent } = await rig.say('Again');
    assert.deepEqual([payload, agent.model, agent.warnings], ['from main', 'scripted', []]);
  });

  it('does not hide a wrong key', async () => {
    await start();
    mainAnswers({ status: 401 });
    assertError(await rig.send('Hi'), 'model-error', /key/);
    assert.deepEqual(asked(), ['scripted']);
  });

  it('goes on from the results of tools, which do not run again', async () => {
    await start({ tools: ['lamp'] }, [
      tool('lamp', {}, "msg.payload = (context.get('runs') ?? 0) + 1; context.set('runs', msg.payload); return msg;"),
    ]);
    rig.server.script(({ model: name, last }) => {
      if (name === 'spare') return `ran ${last.text} time`;
      return last.role === 'tool' ? { status: 503 } : { toolCalls: [{ name: 'lamp', input: {} }] };
    });
    assert.equal((await rig.say('Light')).payload, 'ran 1 time');
  });

  it('names both causes when both fail', async () => {
    await start();
    rig.server.script((request) => (request.model === 'spare' ? { status: 401 } : { status: 503 }));
    assertError(await rig.send('Hi'), 'model-error', /"scripted".*"spare"/);
  });
});
