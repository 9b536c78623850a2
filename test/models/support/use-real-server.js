const { appendFileSync } = require('node:fs');
const { Unavailable } = require('#harness/real-models/install');
const { startRecordingProxy } = require('#harness/real-models/recording-proxy');
const { startRealServer } = require('#harness/real-models/servers');

const INSTALL_TIMEOUT_MS = 600_000;
const SUITE_CAP_SECONDS = 1200;

/**
 * A real server behind a recording proxy, for a whole suite. The result has `server` and `proxy` once the suite runs.
 * If the server or its model cannot be had, the suite is skipped with the reason.
 */
function useRealServer(options) {
  const real = {};
  before(async function () {
    this.timeout(INSTALL_TIMEOUT_MS);
    try {
      real.server = await startRealServer({ capSeconds: SUITE_CAP_SECONDS, ...options });
    } catch (error) {
      if (!(error instanceof Unavailable)) throw error;
      console.warn(`SKIPPED: ${error.message}`);
      if (process.env.AGENT_TEST_SKIPS) appendFileSync(process.env.AGENT_TEST_SKIPS, `${error.message}\n`);
      this.skip();
    }
    real.proxy = await startRecordingProxy(real.server.url);
  });
  beforeEach(() => {
    real.proxy.steer();
    real.proxy.exchanges.length = 0;
  });
  afterEach(function () {
    if (this.currentTest.state !== 'failed') return;
    for (const { path, status, answer } of real.proxy.exchanges.slice(-3))
      console.log(`${path} answered ${status}: ${answer.slice(-600)}`);
  });
  after(() => Promise.all([real.proxy?.close(), real.server?.stop()]));
  return real;
}

module.exports = { useRealServer };
