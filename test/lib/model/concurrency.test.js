const assert = require('node:assert/strict');
const { setTimeout: sleep } = require('node:timers/promises');
const { model } = require('#harness/http-flows');
const { isExtraction, useAgent } = require('#support/use-rig');

describe('a model that takes one call at a time', () => {
  let rig;
  useAgent((started) => (rig = started));

  it('gets the turns of different sessions one after the other', async () => {
    await rig.reset({ model: { concurrency: '1' } });
    let [calls, mostCalls] = [0, 0];
    rig.server.script(async () => {
      mostCalls = Math.max(mostCalls, ++calls);
      await sleep(50);
      calls -= 1;
      return 'ok';
    });
    await Promise.all([1, 2, 3, 4].map((sessionId) => rig.say('Hi', { sessionId })));
    assert.equal(mostCalls, 1);
  });

  it('puts a turn before a running job, which starts again and uses up no try', async () => {
    await rig.reset({ model: { concurrency: 1 }, agent: { persistentMemoryEnabled: true } });
    rig.server.script((request) => (isExtraction(request) ? { hang: true } : 'ok'));
    await rig.say('First');
    await rig.server.waitFor(isExtraction);
    rig.server.script((request) => (isExtraction(request) ? '{}' : 'ok'));
    await rig.say('Second');
    assert.deepEqual(await rig.act('flush'), { pending: 0, failed: 0 });
    assert.equal((await rig.act('events.list', { method: 'graph.merge' })).length, 2);
    assert.deepEqual(await rig.act('events.list', { method: 'graph.error' }), []);
  });

  it('leaves background work to the background model', async () => {
    await rig.reset({
      model: { concurrency: 1 },
      agent: { persistentMemoryEnabled: true, backgroundModel: 'second' },
      nodes: [model(rig.server.url, { id: 'second', model: 'small' })],
    });
    rig.server.script(() => '{}');
    await rig.say('Hi');
    await rig.act('flush');
    assert.deepEqual(
      rig.server.requests.map((request) => [request.model, isExtraction(request)]),
      [
        ['scripted', false],
        ['small', true],
      ],
    );
  });
});
