import type { Caller } from '../../common/ids';
import { maskDeep } from '../../common/secrets';
import type { TimedEvent } from '../../memory/events/event-types';
import { eventsOf } from '../../memory/events/events';
import { queueSummaryIfDue } from '../../memory/history/summary';
import type { Conversation } from '../../memory/memory-ref';
import type { MemoryQuery } from '../../memory/memory-source';
import { type Pause, pauseRun, unpauseRun } from '../../memory/reviews/reviews';
import { type DailyUsage, listUsage, tokensUsed, type UsageQuery } from '../../memory/usage/daily-usage';
import { countUsage } from '../../memory/usage/usage';
import { enqueueJobs, type NewJob } from '../../storage/jobs';
import { keyOf } from '../../storage/key-of';
import type { Lease } from '../../storage/leases';
import type { Storage } from '../../storage/storage';
import type { Db } from '../../storage/tables';
import { loadBlocks, loadMemory, reloadBlocks, type TurnMemory } from './load-memory';
import { record } from './record';

export interface FollowUp {
  jobs: NewJob[];
  /** Set under the Summarized mode: how many messages stay verbatim. */
  keepVerbatim?: number;
}

export interface TurnCommit extends Conversation {
  lease: Lease;
  runId: string;
  events: TimedEvent[];
  /** The first commit of a run that was paused. */
  unpause?: boolean;
  /** The turn has asked to be forgotten, so only its tokens are counted. */
  forgetsItself?: boolean;
}

/** Returns whether there is new background work. */
export async function queueFollowUp(
  storage: Storage,
  tx: Db,
  { memory, audience }: Conversation,
  followUp: FollowUp,
): Promise<boolean> {
  const { jobs, keepVerbatim: keep } = followUp;
  const mask = (job: NewJob): NewJob => ({ ...job, payload: maskDeep(job.payload) });
  await enqueueJobs(storage, tx, memory.redactSecrets ? jobs.map(mask) : jobs);
  const summarizing = keep !== undefined && (await queueSummaryIfDue(storage, tx, { memory, keep }, audience));
  return summarizing || jobs.length > 0;
}

async function writeEvents(storage: Storage, tx: Db, commit: TurnCommit): Promise<void> {
  if (commit.unpause) await unpauseRun(tx, commit.runId);
  const { memory, audience, runId } = commit;
  const events = eventsOf(audience.caller, runId, commit.events);
  if (commit.forgetsItself) await countUsage(storage, tx, memory, audience, events);
  else await record(storage, tx, commit, events);
}

function sessionKey({ memory, audience: { history } }: Conversation): string {
  return keyOf('session', memory.eventsStore, memory.agentId, history.sessionId, history.userId);
}

/**
 * The session's lease, or else the place next in line if that is free. Without that place, an instance with a long
 * queue would take the session again and again while another waits.
 */
async function leaseSession(
  storage: Storage,
  { memory, audience }: Conversation,
  nextInLine: Lease | null,
): Promise<{ lease: Lease } | { nextInLine: Lease | null }> {
  const { db, leases } = storage;
  const key = sessionKey({ memory, audience });
  const subject = { agent_id: memory.agentId, session_id: audience.history.sessionId, user_id: audience.caller.userId };
  const nextKey = `${key}:next`;
  const someoneWaits =
    storage.kind === 'postgres' &&
    !nextInLine &&
    (await db
      .selectFrom('_am_leases')
      .select('key')
      .where('key', '=', nextKey)
      .where('expires_at', '>=', storage.now)
      .executeTakeFirst());
  const lease = someoneWaits ? null : await leases.acquire(db, key, subject);
  if (!lease) return { nextInLine: nextInLine ?? (await leases.acquire(db, nextKey, subject)) };
  if (nextInLine) await leases.release(nextInLine);
  return { lease };
}

export const turnOperations = {
  /** Takes the session and reads all that the prompt needs. Without a lease, another instance has the session. */
  async beginTurn(
    storage: Storage,
    request: MemoryQuery & { nextInLine: Lease | null },
  ): Promise<{ lease: Lease; loaded: TurnMemory } | { nextInLine: Lease | null }> {
    const leased = await leaseSession(storage, request, request.nextInLine);
    if (!('lease' in leased)) return leased;
    try {
      return { lease: leased.lease, loaded: await loadMemory(storage, request) };
    } catch (error) {
      await storage.leases.release(leased.lease);
      throw error;
    }
  },

  loadMemory,
  loadBlocks,
  reloadBlocks,

  continueTurn: (storage: Storage, commit: TurnCommit): Promise<void> =>
    storage.transaction(async (tx) => {
      await storage.leases.check(tx, commit.lease);
      await writeEvents(storage, tx, commit);
    }),

  /** Commits the turn with its jobs or its pause, and frees the session. Returns whether there is new background work. */
  endTurn: (storage: Storage, commit: TurnCommit & { followUp?: FollowUp; pause?: Pause }): Promise<boolean> =>
    storage.leases.finish(commit.lease, async (tx) => {
      const { memory, audience, runId, followUp, pause } = commit;
      await writeEvents(storage, tx, commit);
      if (pause) await pauseRun(storage, tx, memory, { ...audience.caller, runId }, pause);
      return followUp && !commit.forgetsItself ? queueFollowUp(storage, tx, commit, followUp) : false;
    }),

  /** Keeps a turn that another instance is running from being stored. Returns whether there was one. */
  async revokeSession({ db, now }: Storage, conversation: Conversation): Promise<boolean> {
    const removal = db
      .deleteFrom('_am_leases')
      .where('key', '=', sessionKey(conversation))
      .where('expires_at', '>=', now);
    return (await removal.executeTakeFirst()).numDeletedRows > 0;
  },

  tokensUsed: (
    { db }: Storage,
    { agentId, caller, day }: { agentId: string; caller: Caller; day: string },
  ): Promise<number> => tokensUsed(db, agentId, caller, day),

  listUsage: ({ db }: Storage, query: UsageQuery): Promise<DailyUsage[]> => listUsage(db, query),

  releaseLease: (storage: Storage, { lease }: { lease: Lease }): Promise<void> => storage.leases.release(lease),
};
