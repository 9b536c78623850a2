import { sql } from 'kysely';
import { AgentError } from '../../common/agent-error';
import type { Json } from '../../common/json';
import { maskDeep, maskJson } from '../../common/secrets';
import { keyOf } from '../../storage/key-of';
import type { Lease } from '../../storage/leases';
import type { Storage } from '../../storage/storage';
import { listStores } from '../../storage/stores';
import type { Db, ReviewRow } from '../../storage/tables';
import type { EventContents } from '../events/event-types';
import { appendEvents, eventsOf } from '../events/events';
import { hidePausedTurns } from '../history/turn-index';
import type { Caller, MemoryRef } from '../memory-ref';

export type ReviewAnswer = EventContents['review.response'];

export interface ReviewRequest {
  id: string;
  tool: string;
  /** The tool's node. */
  toolId: string;
  input: Json;
}

export interface PendingReview extends ReviewRequest, Caller {
  runId: string;
  createdAt: string;
  expiresAt: string;
}

export interface Pause {
  /** All that the agent needs to go on; storage does not look into it. */
  state: unknown;
  reviews: ReviewRequest[];
  timeoutMs: number;
}

/** A paused run whose reviews are all answered, under a lease that keeps others from resuming it. */
export interface AnsweredRun {
  state: unknown;
  answers: ReviewAnswer[];
  lease: Lease;
}

function toStored(memory: MemoryRef, value: unknown, mask = maskDeep): string {
  return JSON.stringify(memory.redactSecrets ? mask(value) : value);
}

function callerOf(row: ReviewRow): Caller {
  return { sessionId: row.session_id, userId: row.user_id };
}

export async function pauseRun(
  storage: Storage,
  tx: Db,
  memory: MemoryRef,
  run: Caller & { runId: string },
  pause: Pause,
): Promise<void> {
  const whose = { run_id: run.runId, agent_id: memory.agentId, session_id: run.sessionId, user_id: run.userId };
  await tx
    .insertInto('_am_paused_runs')
    .values({ ...whose, state: toStored(memory, pause.state) })
    .execute();
  const rows = pause.reviews.map((review) => ({
    ...whose,
    id: review.id,
    tool: review.tool,
    tool_id: review.toolId,
    input: toStored(memory, review.input, maskJson),
    created_at: new Date().toISOString(),
    expires_at: sql<number>`${storage.now} + ${pause.timeoutMs}`,
  }));
  await tx.insertInto('_am_reviews').values(rows).execute();
}

/** Ends the pause for good. It commits before an approved tool starts, which is why that tool runs at most once. */
export async function unpauseRun(tx: Db, runId: string): Promise<void> {
  await tx.deleteFrom('_am_reviews').where('run_id', '=', runId).execute();
  const { numDeletedRows } = await tx.deleteFrom('_am_paused_runs').where('run_id', '=', runId).executeTakeFirst();
  if (!numDeletedRows) throw new AgentError('interrupted', 'The paused run was resumed elsewhere or forgotten.');
}

/** Open reviews, oldest first; with `id`, only that one. */
export async function listReviews(storage: Storage, agentId: string, id?: string): Promise<PendingReview[]> {
  const open = storage.db
    .selectFrom('_am_reviews')
    .selectAll()
    .where('agent_id', '=', agentId)
    .where('answer', 'is', null)
    .where('expires_at', '>', storage.now)
    .orderBy('created_at')
    .orderBy('id');
  const rows = await (id === undefined ? open : open.where('id', '=', id)).execute();
  return rows.map((row) => ({
    id: row.id,
    tool: row.tool,
    toolId: row.tool_id,
    input: JSON.parse(row.input) as Json,
    runId: row.run_id,
    ...callerOf(row),
    createdAt: row.created_at,
    expiresAt: new Date(row.expires_at).toISOString(),
  }));
}

/** Stores the answer unless there is one. An answer must come before the expiry, and an expiry after it. */
async function storeAnswer(storage: Storage, memory: MemoryRef, answer: ReviewAnswer): Promise<ReviewRow | undefined> {
  const row = await storage.transaction(async (tx) => {
    const answered = await tx
      .updateTable('_am_reviews')
      .set({ answer: toStored(memory, answer) })
      .where('id', '=', answer.id)
      .where('agent_id', '=', memory.agentId)
      .where('answer', 'is', null)
      .where('expires_at', answer.expired ? '<=' : '>', storage.now)
      .returningAll()
      .executeTakeFirst();
    if (!answered) return undefined;
    const events = eventsOf(callerOf(answered), answered.run_id, [{ method: 'review.response', content: answer }]);
    await appendEvents(storage, tx, memory, events);
    return answered;
  });
  if (row) storage.announce({ agentId: memory.agentId, topic: 'conversation' });
  return row;
}

function leaseRun(
  storage: Storage,
  row: Pick<ReviewRow, 'run_id' | 'agent_id' | 'session_id' | 'user_id'>,
): Promise<Lease | null> {
  return storage.leases.acquire(storage.db, keyOf('run', row.run_id), row);
}

/** The run if all its reviews are answered and nobody else is resuming it; else how many are open. */
async function claimRun(storage: Storage, runId: string): Promise<AnsweredRun | number> {
  const { db } = storage;
  const reviews = await db.selectFrom('_am_reviews').select('answer').where('run_id', '=', runId).execute();
  const answers = reviews.flatMap(({ answer }) => (answer === null ? [] : [JSON.parse(answer) as ReviewAnswer]));
  if (answers.length < reviews.length) return reviews.length - answers.length;
  const run = await db.selectFrom('_am_paused_runs').selectAll().where('run_id', '=', runId).executeTakeFirst();
  const lease = run && (await leaseRun(storage, run));
  return lease ? { state: JSON.parse(run.state) as unknown, answers, lease } : 0;
}

export async function answerReview(
  storage: Storage,
  memory: MemoryRef,
  answer: ReviewAnswer,
): Promise<AnsweredRun | (Caller & { runId: string; pendingReviews: number })> {
  const row = await storeAnswer(storage, memory, answer);
  if (!row) {
    throw new AgentError(
      'review-not-found',
      `This agent has no open review "${answer.id}". It was answered already, has expired, or belongs to another agent.`,
    );
  }
  const run = await claimRun(storage, row.run_id);
  return typeof run === 'number' ? { ...callerOf(row), runId: row.run_id, pendingReviews: run } : run;
}

/** Refuses overdue reviews, and claims the runs that nobody is resuming, as after a crash. */
export async function claimDueRuns(
  storage: Storage,
  memory: MemoryRef,
): Promise<{ runs: AnsweredRun[]; nextExpiryMs: number | null }> {
  const reviews = await storage.db
    .selectFrom('_am_reviews')
    .select(['id', 'run_id', sql<number>`expires_at - ${storage.now}`.as('leftMs')])
    .select(sql<number>`case when answer is null then 1 else 0 end`.as('open'))
    .where('agent_id', '=', memory.agentId)
    .execute();
  const waiting = reviews.filter((review) => review.open && review.leftMs > 0);
  for (const { id } of reviews.filter((review) => review.open && review.leftMs <= 0)) {
    await storeAnswer(storage, memory, { id, approved: false, expired: true });
  }
  const runIds = new Set(reviews.map((review) => review.run_id));
  for (const review of waiting) runIds.delete(review.run_id);
  const runs: AnsweredRun[] = [];
  try {
    for (const runId of runIds) {
      const run = await claimRun(storage, runId);
      if (typeof run !== 'number') runs.push(run);
    }
  } catch (error) {
    for (const { lease } of runs) storage.leases.drop(lease);
    throw error;
  }
  const soonest = waiting.reduce((least, review) => Math.min(least, review.leftMs), Infinity);
  return { runs, nextExpiryMs: waiting.length > 0 ? soonest : null };
}

/** Ends a pause whose run can never go on, as after a change of scope. It throws if the pause has ended already. */
export function abandonRun(
  storage: Storage,
  memory: MemoryRef,
  { runId, ...caller }: Caller & { runId: string },
  content: EventContents['agent.error'],
): Promise<void> {
  return storage.transaction(async (tx) => {
    await unpauseRun(tx, runId);
    await hidePausedTurns(tx, memory, [runId]);
    await appendEvents(storage, tx, memory, eventsOf(caller, runId, [{ method: 'agent.error', content }]));
  });
}

export async function listPausedTurns({ db }: Storage, { agentId }: { agentId: string }): Promise<unknown[]> {
  const rows = await db.selectFrom('_am_paused_runs').select('state').where('agent_id', '=', agentId).execute();
  return rows.map(({ state }) => JSON.parse(state) as unknown);
}

/** Closes reviews whose sub-agent is gone, and with them its paused turns, which retention would pass over for good. */
export async function refuseOrphans(
  storage: Storage,
  { memory, reviewIds, runIds }: { memory: MemoryRef; reviewIds: string[]; runIds: string[] },
): Promise<void> {
  for (const eventsStore of (await listStores(storage)).events)
    await hidePausedTurns(storage.db, { ...memory, eventsStore }, runIds);
  for (const id of reviewIds)
    await storeAnswer(storage, memory, { id, approved: false, reason: 'The sub-agent was removed.' });
}
