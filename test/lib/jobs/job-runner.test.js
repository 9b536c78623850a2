const assert = require('node:assert/strict');
const { JobRunner } = require('#lib/jobs/job-runner');
const { ModelError } = require('#lib/model/model-error');
const { testMemory } = require('#harness/storage');
const { gate } = require('#support/use-rig');

describe('the job runner', () => {
  it('gives back a job whose claim ends after the model has asked for a wait', async () => {
    const released = { first: gate(), second: gate() };
    const jobWith = (token) => ({
      id: 'job',
      kind: 'summary',
      attempts: 0,
      lease: { key: 'queue', token },
      sessionId: 'session',
      userId: null,
      payload: { memory: testMemory() },
    });
    const claims = [async () => jobWith('first'), () => released.first.then(() => jobWith('second'))];
    let tries = 0;
    const operations = {
      claimJob: () => claims.shift()?.() ?? { waitMs: null },
      // The job's first step stands in for its call to the model.
      readSummaryWork() {
        tries += 1;
        throw new ModelError('rate-limited', 'Too many requests.', { brief: 'rate limit', retryAfterMs: 300_000 });
      },
      postponeJob() {},
      releaseLease: ({ lease }) => released[lease.token].open(),
    };
    const client = { call: async (name, request) => operations[name](request) };
    const listeners = { onJobEnded() {}, onPause() {}, warn() {}, onError: assert.ifError };
    const runner = new JobRunner({ agentId: 'agent', client, model: { promptChars: 10_000 }, ...listeners });
    runner.wake();
    await released.second;
    await runner.stop();
    assert.equal(tries, 1);
  });
});
