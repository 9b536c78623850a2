import { sql } from 'kysely';
import type { ClaimedJob } from './jobs';
import type { Lease } from './leases';
import { oneOf } from './one-of';
import type { Storage } from './storage';

/** No job is ever put off for longer. */
const LONGEST_WAIT_MS = 64_000;
const LOOKED_AT_FIRST = 50;

type Claim = ClaimedJob | { waitMs: number | null };

async function soonestJobs({ db }: Storage, agentId: string): Promise<number[]> {
  const { rows } = await sql<{ seq: number }>`select seq from _am_jobs where agent_id = ${agentId}
    and state = 'pending' order by run_at, seq limit ${sql.lit(LOOKED_AT_FIRST)}`.execute(db);
  return rows.map(({ seq }) => seq);
}

/** The first due job of each queue. It leaps from queue to queue, so a long one costs no more than a short one. */
async function headsOfQueues({ db, now }: Storage): Promise<number[]> {
  const { rows } = await sql<{ seq: number | null }>`with recursive queues (name) as (
      select min(queue) from _am_jobs
      union all select (select min(queue) from _am_jobs where queue > name) from queues where name is not null)
    select (select seq from _am_jobs where queue = name and state = 'pending' and run_at <= ${now}
      order by seq limit 1) as seq from queues`.execute(db);
  return rows.flatMap(({ seq }) => seq ?? []);
}

async function claimAmong(storage: Storage, agentId: string, candidates: number[]): Promise<Claim> {
  if (candidates.length === 0) return { waitMs: null };
  let lease: Lease | null = null;
  try {
    return await storage.transaction(async (tx) => {
      // An index by agent would be walked to its end again.
      const next = tx
        .selectFrom('_am_jobs as job')
        .selectAll('job')
        .select(storage.now.as('now'))
        .where(oneOf(storage, 'job.seq', candidates))
        .where(sql<boolean>`job.agent_id || '' = ${agentId}`)
        .where('job.state', '=', 'pending')
        .where(
          // An older job that waits for its next try holds up no other.
          sql<boolean>`not exists (select 1 from _am_jobs older where older.queue = job.queue
          and older.state = 'pending' and older.seq < job.seq and older.run_at <= ${storage.now})`,
        )
        .where(
          sql<boolean>`not exists (select 1 from _am_leases where key = job.queue and expires_at >= ${storage.now})`,
        )
        .orderBy('job.run_at')
        .orderBy('job.seq')
        .limit(1);
      const row = await storage.skipLocked(next).executeTakeFirst();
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
  const soonest = await soonestJobs(storage, agentId);
  const claim = await claimAmong(storage, agentId, soonest);
  const areAllHeldUp = 'waitMs' in claim && claim.waitMs === null && soonest.length === LOOKED_AT_FIRST;
  return areAllHeldUp ? claimAmong(storage, agentId, await headsOfQueues(storage)) : claim;
}
