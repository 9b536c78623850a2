const assert = require('node:assert/strict');
const { setImmediate: settle } = require('node:timers/promises');
const { install } = require('@sinonjs/fake-timers');
const { Turnstile } = require('#lib/agent/scheduling/turnstile');

describe('the turnstile before a database server', () => {
  let clock, turnstile, started, endings;

  /** Work that lasts until the test ends it. */
  const pass = (arrivedAt, signal = new AbortController().signal) =>
    turnstile.pass(arrivedAt, signal, () => {
      started.push(arrivedAt);
      return new Promise((resolve, reject) => endings.push({ resolve, reject }));
    });

  /** Takes every place. */
  async function fill() {
    const results = Array.from({ length: 8 }, () => pass(100));
    await settle();
    assert.equal(started.splice(0).length, 8);
    return results;
  }

  beforeEach(() => {
    clock = install({ toFake: ['setTimeout', 'clearTimeout'] });
    [turnstile, started, endings] = [new Turnstile(), [], []];
  });
  afterEach(() => clock.uninstall());

  it('gives a free place to the oldest message, not to the first that asked', async () => {
    const [first] = await fill();
    [300, 200, 50].forEach((arrivedAt) => void pass(arrivedAt));
    await settle();
    assert.deepEqual(started, []);
    endings[0].resolve('read');
    assert.equal(await first, 'read');
    await settle();
    assert.deepEqual(started, [50]);
    endings[1].resolve();
    endings[2].resolve();
    await settle();
    assert.deepEqual(started, [50, 200, 300]);
  });

  it('lets a stopped turn out of the line at once, and only that one', async () => {
    await fill();
    const stop = new AbortController();
    const stopped = pass(1, stop.signal);
    void pass(2);
    stop.abort(new Error('Stopped'));
    await assert.rejects(stopped, /Stopped/);
    endings[0].resolve();
    await settle();
    assert.deepEqual(started, [2]);
  });

  it('lets others pass slow work, which frees no second place when it ends', async () => {
    await fill();
    for (let arrivedAt = 0; arrivedAt < 20; arrivedAt++) void pass(arrivedAt);
    clock.tick(4_000);
    endings[0].resolve();
    await settle();
    clock.tick(1_000);
    await settle();
    assert.equal(started.length, 8);
    endings[1].resolve();
    await settle();
    assert.equal(started.length, 8);
  });

  it('keeps nobody in line while the server is silent', async () => {
    await fill();
    for (let arrivedAt = 0; arrivedAt < 20; arrivedAt++) void pass(arrivedAt);
    clock.tick(5_000);
    await settle();
    assert.equal(started.length, 20);
  });

  it('keeps nobody in line while the server refuses', async () => {
    const [first] = await fill();
    for (let arrivedAt = 0; arrivedAt < 20; arrivedAt++) void pass(arrivedAt);
    endings[0].reject(new Error('Down'));
    await assert.rejects(first, /Down/);
    await settle();
    assert.equal(started.length, 20);
  });
});
