import { type Insertable, sql, type UpdateObject } from 'kysely';
import { v7 as uuid } from 'uuid';
import { AgentError } from '../common/agent-error';
import { batchesOf } from '../common/batches';
import type { Engine } from './engine';
import type { JobRow } from './job-tables';
import type { Lease } from './leases';
import { prepared } from './prepared';
import type { Storage } from './storage';
import type { Db, Tables } from './tables';

export interface NewJob<Payload = unknown> {
  kind: JobRow['kind'];
  queue: string;
  agentId: string;
  ownerId: string;
  sessionId: string;
  userId: string | null;
  runId: string | null;
  payload: Payload;
}

export interface ClaimedJob<Payload = unknown> extends NewJob<Payload> {
  id: string;
  attempts: number;
  lease: Lease;
}

export type JobTicket = Pick<ClaimedJob, 'id' | 'attempts' | 'lease'>;

export interface JobCounts {
  pending: number;
  failed: number;
}

const insertJobs = prepared((db, rows: Omit<Insertable<Tables['_am_jobs']>, 'run_at'>[], { now }: Engine) =>
  db.insertInto('_am_jobs').values(rows.map((row) => ({ ...row, run_at: now }))),
);

const deleteJob = prepared((db, { id }: { id: string }) => db.deleteFrom('_am_jobs').where('id', '=', id));

export async function enqueueJobs(storage: Storage, tx: Db, jobs: NewJob[]): Promise<void> {
  for (const batch of batchesOf(jobs, 200)) {
    const rows = batch.map((job) => ({
      id: uuid(),
      kind: job.kind,
      queue: job.queue,
      agent_id: job.agentId,
      owner_id: job.ownerId,
      session_id: job.sessionId,
      user_id: job.userId,
      run_id: job.runId,
      payload: JSON.stringify(job.payload),
      state: 'pending' as const,
      attempts: 0,
      created_at: new Date().toISOString(),
    }));
    await insertJobs(tx, rows, storage);
  }
}

function jobGone(): AgentError {
  return new AgentError('interrupted', 'The background job was cancelled.');
}

/** Commits `work` together with the deletion of the job, and only while the job and its lease still exist. */
export function completeJob<T>(storage: Storage, job: JobTicket, work: (tx: Db) => Promise<T>): Promise<T> {
  async function complete(tx: Db): Promise<T> {
    if (!(await deleteJob(tx, { id: job.id })).numAffectedRows) throw jobGone();
    return work(tx);
  }
  return storage.leases.finish(job.lease, complete, storage.unsyncedTransaction);
}

/** Puts the job off or leaves it as failed, and frees its queue. `record` runs in the same transaction. */
function reschedule(
  storage: Storage,
  job: JobTicket,
  changes: UpdateObject<Tables, '_am_jobs'>,
  record: (tx: Db) => Promise<void>,
): Promise<void> {
  return storage.leases.finish(job.lease, async (tx) => {
    const { numUpdatedRows } = await tx
      .updateTable('_am_jobs')
      .set(changes)
      .where('id', '=', job.id)
      .executeTakeFirst();
    if (!numUpdatedRows) throw jobGone();
    await record(tx);
  });
}

/** Uses up a try. With no `retryInMs`, it was the last. */
export function failJob(
  storage: Storage,
  job: JobTicket,
  { message, retryInMs }: { message: string; retryInMs: number | null },
  record: (tx: Db) => Promise<void>,
): Promise<void> {
  const state = retryInMs === null ? 'failed' : 'pending';
  const run_at = sql<number>`${storage.now} + ${retryInMs ?? 0}`;
  return reschedule(storage, job, { attempts: job.attempts + 1, error: message, state, run_at }, record);
}

/** Uses up no try. With no wait, the job keeps its place. */
export function postponeJob(
  storage: Storage,
  job: JobTicket,
  waitMs: number,
  record: (tx: Db) => Promise<void>,
): Promise<void> {
  const run_at = waitMs > 0 ? sql<number>`${storage.now} + ${waitMs}` : sql<number>`run_at`;
  return reschedule(storage, job, { run_at }, record);
}

/**
 * Counts the jobs that the agent runs or that change its memory.
 * `due` are those running or ready to run, other than by the agents in `pausedIds`.
 */
export async function countJobs(
  storage: Storage,
  agentId: string,
  pausedIds: string[] = [],
): Promise<JobCounts & { due: number }> {
  return storage.db
    .selectFrom('_am_jobs')
    .select(({ fn, eb }) => {
      const pending = fn.countAll<number>().filterWhere('state', '=', 'pending');
      const due = pending.filterWhere(eb('run_at', '<=', storage.now));
      return [
        pending.as('pending'),
        fn.countAll<number>().filterWhere('state', '=', 'failed').as('failed'),
        (pausedIds.length > 0 ? due.filterWhere('agent_id', 'not in', pausedIds) : due).as('due'),
      ];
    })
    .where((eb) => eb('agent_id', '=', agentId).or('owner_id', '=', agentId))
    .executeTakeFirstOrThrow();
}

export interface FailedJob {
  id: string;
  kind: JobRow['kind'];
  sessionId: string;
  userId: string | null;
  attempts: number;
  error: string | null;
  createdAt: string;
}

export function listFailedJobs(storage: Storage, agentId: string, limit: number): Promise<FailedJob[]> {
  return storage.db
    .selectFrom('_am_jobs')
    .select(['id', 'kind', 'session_id as sessionId', 'user_id as userId', 'attempts', 'error'])
    .select('created_at as createdAt')
    .where((eb) => eb('agent_id', '=', agentId).or('owner_id', '=', agentId))
    .where('state', '=', 'failed')
    .orderBy('seq', 'desc')
    .limit(limit)
    .execute();
}

/** Gives one failed job, or all of them, a fresh set of tries. */
export async function retryJobs(storage: Storage, agentId: string, jobId?: string): Promise<number> {
  let update = storage.db
    .updateTable('_am_jobs')
    .set({ state: 'pending', attempts: 0, run_at: storage.now })
    .where((eb) => eb('agent_id', '=', agentId).or('owner_id', '=', agentId))
    .where('state', '=', 'failed');
  if (jobId !== undefined) update = update.where('id', '=', jobId);
  return Number((await update.executeTakeFirst()).numUpdatedRows);
}

/** Deletes the jobs between the agent and others that no write share allows any more. */
export async function dropUnsharedJobs(
  storage: Storage,
  { agentId, writerIds, ownerIds }: { agentId: string; writerIds: string[]; ownerIds: string[] },
): Promise<void> {
  await storage.db
    .deleteFrom('_am_jobs')
    .where((eb) =>
      eb.or([
        eb('owner_id', '=', agentId).and('agent_id', 'not in', [agentId, ...writerIds]),
        eb('agent_id', '=', agentId).and('owner_id', 'not in', [agentId, ...ownerIds]),
      ]),
    )
    .execute();
}
