const assert = require('node:assert/strict');
const { claimJob } = require('#lib/storage/claim-job');
const { enqueueJobs } = require('#lib/storage/jobs');
const { freshStorageConfig, openTestStorage } = require('#harness/storage');

const JOB = { kind: 'summary', queue: 'q', agentId: 'a', ownerId: 'a', sessionId: 's', userId: null, runId: null };

describe('a job whose lease has run out', () => {
  let one, other, job;

  beforeEach(async () => {
    const config = await freshStorageConfig();
    [one, other] = [await openTestStorage(config), await openTestStorage(config)];
    await one.transaction((tx) => enqueueJobs(one, tx, [{ ...JOB, payload: {} }]));
    job = await claimJob(one, 'a');
    one.leases.drop(job.lease);
    await one.db.updateTable('_am_leases').set({ expires_at: 0 }).execute();
  });
  afterEach(() => Promise.all([one.close(), other.close()]));

  it('is claimed by another instance', async () => {
    assert.equal((await claimJob(other, 'a')).id, job.id);
  });

  it('is passed over, with no deadlock, while its holder commits it', async () => {
    await one.leases.finish(job.lease, async () => assert.deepEqual(await claimJob(other, 'a'), { waitMs: null }));
  });
});
