import { sql } from 'kysely';
import type { Engine } from './engine';
import type { ClaimedJob } from './jobs';
import type { Lease } from './leases';
import { ofAgentUnindexed } from './of-agent';
import { oneOf } from './one-of';
import { prepared } from './prepared';
import type { Storage } from './storage';

/** No job is ever put off for longer. */
const LONGEST_WAIT_MS = 64_000;
const LOOKED_AT_FIRST = 50;

/** `isLast` says that no other queue has a job for the agent, so asking again now would find none. */
type Claim = (ClaimedJob & { isLast?: boolean }) | { waitMs: number | null };

const selectSoonest = prepared(
  (_db, { agentId }: { agentId: string }) => sql<{ seq: number; queue: string }>`select seq, queue from _am_jobs
    where agent_id = ${agentId} and state = 'pending' order by run_at, seq limit ${sql.lit(LOOKED_AT_FIRST)}`,
);

const selectNext = prepared((db, { agentId, candidates }: { agentId: string; candidates: number[] }, engine: Engine) =>
  engine.skipLocked(
    db
      .selectFrom('_am_jobs as job')
      .selectAll('job')
      .select(engine.now.as('now'))
      .where(oneOf(engine, 'job.seq', candidates))
      .where(ofAgentUnindexed(agentId))
      .where('job.state', '=', 'pending')
      .where(
        // An older job that waits for its next try holds up no other.
        sql<boolean>`not exists (select 1 from _am_jobs older where older.queue = job.queue
          and older.state = 'pending' and older.seq < job.seq and older.run_at <= ${engine.now})`,
      )
      .where(sql<boolean>`not exists (select 1 from _am_leases where key = job.queue and expires_at >= ${engine.now})`)
      .orderBy('job.run_at')
      .orderBy('job.seq')
      .limit(1),
  ),
);

/** The first due job of each queue. It leaps from queue to queue, so a long one costs no more than a short one. */
const selectHeads = prepared(
  (_db, _values: object, { now }: Engine) => sql<{ seq: number | null; queue: string }>`
    with recursive queues (name) as (
      select min(queue) from _am_jobs
      union all select (select min(queue) from _am_jobs where queue > name) from queues where name is not null)
    select name as queue, (select seq from _am_jobs where queue = name and state = 'pending' and run_at <= ${now}
      order by seq limit 1) as seq from queues`,
);

async function claimAmong(
  storage: Storage,
  agentId: string,
  jobs: { seq: number | null; queue: string }[],
): Promise<Claim> {
  const candidates = jobs.flatMap(({ seq, queue }) => (seq === null || storage.leases.holds(queue) ? [] : seq));
  if (candidates.length === 0) return { waitMs: null };
  let lease: Lease | null = null;
  try {
    return await storage.transaction(async (tx) => {
      const [row] = (await selectNext(tx, { agentId, candidates }, storage)).rows;
      if (!row) return { waitMs: null };
      // A longer wait than any retry means that the clock was set back, as on a machine without a clock battery.
      const waitMs = row.run_at - row.now;
      if (waitMs > 0 && waitMs <= LONGEST_WAIT_MS) return { waitMs };
      // A job's commit locks its lease and then its row, which is locked here: waiting for it would be a deadlock.
      if (!(await storage.leases.reserve(tx, row.queue))) return { waitMs: null };
      lease = await storage.leases.acquire(tx, row.queue, row);
      if (!lease) return { waitMs: null };
      const { id, kind, queue, attempts, owner_id: ownerId, session_id: sessionId, user_id: userId } = row;
      const payload: unknown = JSON.parse(row.payload);
      return { id, kind, queue, attempts, lease, agentId, ownerId, sessionId, userId, runId: row.run_id, payload };
    });
  } catch (error) {
    if (lease) storage.leases.drop(lease);
    throw error;
  }
}

/** The agent's next due job under a lease on its queue; else how long to wait, or null when there is nothing to wait for. */
export async function claimJob(storage: Storage, agentId: string): Promise<Claim> {
  const { rows: soonest } = await selectSoonest(storage.db, { agentId });
  const areAll = soonest.length < LOOKED_AT_FIRST;
  const claim = await claimAmong(storage, agentId, soonest);
  if ('lease' in claim)
    return { ...claim, isLast: areAll && soonest.every(({ queue }) => storage.leases.holds(queue)) };
  if (claim.waitMs !== null || areAll) return claim;
  return claimAmong(storage, agentId, (await selectHeads(storage.db, {}, storage)).rows);
}
