// Preloaded into Node-RED: its timers run as usual, and leap ahead by FAST_FORWARD_MS at each SIGALRM.
const { isMainThread } = require('node:worker_threads');
const { install } = require('@sinonjs/fake-timers');

if (isMainThread) {
  const clock = install({ toFake: ['setTimeout', 'clearTimeout'], shouldAdvanceTime: true });
  process.on('SIGALRM', async () => {
    await clock.tickAsync(Number(process.env.FAST_FORWARD_MS));
    console.log('The clock has leapt.');
  });
}
