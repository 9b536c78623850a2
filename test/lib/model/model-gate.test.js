const assert = require('node:assert/strict');
const { once } = require('node:events');
const { setImmediate: settle } = require('node:timers/promises');
const { ModelGate } = require('#lib/model/model-gate');

describe('the model gate', () => {
  function gateWith(slots) {
    const gate = new ModelGate(slots);
    const [started, finish] = [[], {}];
    const call = (name, background, signal = new AbortController().signal) =>
      gate.run(background, signal, (controller) => {
        started.push(name);
        const aborted = once(controller.signal, 'abort').then(() => controller.signal.throwIfAborted());
        return Promise.race([aborted, new Promise((resolve) => (finish[name] = resolve))]);
      });
    return { call, started, finish };
  }

  it('stops a job for a turn, and starts it again afterwards', async () => {
    const { call, started, finish } = gateWith(1);
    const job = call('job', true);
    await settle();
    call('turn', false);
    await settle();
    finish.turn();
    await settle();
    finish.job('merged');
    assert.deepEqual([await job, started], ['merged', ['job', 'turn', 'job']]);
  });

  it('lets a cancelled call leave the queue without taking a slot', async () => {
    const { call, started, finish } = gateWith(1);
    const cancel = new AbortController();
    const [, cancelled] = [call('first', false), call('second', false, cancel.signal), call('third', false)];
    cancel.abort(new Error('Cancelled'));
    await assert.rejects(cancelled, /Cancelled/);
    assert.deepEqual(started, ['first']);
    finish.first();
    await settle();
    assert.deepEqual(started, ['first', 'third']);
  });
});
