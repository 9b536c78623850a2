const assert = require('node:assert/strict');
const { claimJob } = require('#lib/storage/claim-job');
const { completeJob, enqueueJobs } = require('#lib/storage/jobs');
const { openTestStorage } = require('#harness/storage');

const JOB = { kind: 'summary', agentId: 'a', ownerId: 'a', sessionId: 's', userId: null, runId: null };

describe('claiming a job', () => {
  let storage;
  before(async () => (storage = await openTestStorage()));
  after(() => storage.close());

  it('finds the queues behind a long one that is being worked on, and keeps the order of each', async () => {
    const jobsOf = (queue, length, more) =>
      Array.from({ length }, (_, n) => ({ ...JOB, queue, payload: `${queue} ${n}`, ...more }));
    const jobs = [jobsOf('long', 300), jobsOf('short', 2), jobsOf('foreign', 1, { agentId: 'b' })].flat();
    await storage.transaction((tx) => enqueueJobs(storage, tx, jobs));
    const claim = () => claimJob(storage, 'a');
    const claimed = [await claim(), await claim()];
    assert.deepEqual(
      [...claimed.map(({ payload }) => payload), await claim()],
      ['long 0', 'short 0', { waitMs: null }],
    );
    for (const job of claimed) await completeJob(storage, job, async () => {});
    assert.deepEqual([(await claim()).payload, (await claim()).payload], ['long 1', 'short 1']);
  });

  it('says when asking again would find nothing', async () => {
    const jobs = ['one', 'one', 'two'].map((queue) => ({ ...JOB, agentId: 'c', queue, payload: null }));
    await storage.transaction((tx) => enqueueJobs(storage, tx, jobs));
    const claim = () => claimJob(storage, 'c');
    assert.deepEqual([(await claim()).isLast, (await claim()).isLast, await claim()], [false, true, { waitMs: null }]);
  });
});
