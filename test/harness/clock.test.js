const assert = require('node:assert/strict');
const { setTimeout: sleep } = require('node:timers/promises');
const { pay, payTool } = require('#support/review-helpers');
const { assertError, callsTools, useAgent } = require('#support/use-rig');

const MINUTE = 60_000;

describe("the fixture's clock", () => {
  let rig;
  useAgent((started) => (rig = started));

  it("moves the database's present", async () => {
    await rig.reset({ agent: { tools: ['pay'], reviewTimeout: 600 }, nodes: [payTool()] });
    const clock = await rig.startClock();
    rig.server.script(callsTools(pay(1)));
    await rig.say('Pay');
    await clock.leap(9 * MINUTE);
    assert.equal((await rig.act('reviews.list')).length, 1);
    await clock.leap(MINUTE);
    assert.deepEqual(await rig.act('reviews.list'), []);
  });

  it("moves the nodes' timers", async () => {
    await rig.reset({ agent: { timeout: 100 } });
    const clock = await rig.startClock();
    rig.server.script(() => ({ hang: true }));
    const reply = rig.send('Hi');
    await rig.server.waitFor(() => true);
    await clock.leap(100_000);
    assertError(await reply, 'timeout', /within 100 s/);
  });

  it('moves dates, intervals and timeout signals, and gives them back', async () => {
    await rig.reset();
    const clock = await rig.startClock();
    const [date, elapsed, signal] = [Date.now(), performance.now(), AbortSignal.timeout(10 * MINUTE)];
    let ticks = 0;
    setInterval(() => ticks++, MINUTE);
    await clock.pass(10 * MINUTE, MINUTE);
    assert.ok(Date.now() - date >= 10 * MINUTE && performance.now() - elapsed >= 10 * MINUTE);
    assert.deepEqual([ticks, signal.aborted], [10, true]);
    await rig.stopClock();
    await sleep(1);
    assert.ok(Date.now() - date < 10 * MINUTE);
  });
});
