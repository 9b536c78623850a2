import { isRecord } from '../../common/json';
import { maskSecrets } from '../../common/secrets';
import { enqueueJobs } from '../../storage/jobs';
import { keyOf } from '../../storage/key-of';
import { oneStepOf } from '../../storage/one-step';
import type { Storage } from '../../storage/storage';
import type { Db } from '../../storage/tables';
import type { Audience } from '../audience';
import { summaryOwner } from '../facts/fact-owner';
import { SUMMARY_KEY } from '../facts/fact-rules';
import { lockFacts, putFacts, readFact } from '../facts/facts';
import { eventsTable, factsTable, type MemoryRef } from '../memory-ref';
import { bytesOfTurn, historyTurns, type PastTurn, readTurns, type TurnEntry, turnsHolding } from './history';

const MAX_TURNS_AT_ONCE = 40;

export interface Summary {
  text: string;
  /** The last turn that the text holds, and its position. Positions do not survive an export; run ids do. */
  throughRunId: string | null;
  position: number;
}

export interface SummaryJob {
  memory: MemoryRef;
  /** How many of the latest messages stay as they are. */
  keep: number;
}

export async function readSummary(db: Db, memory: MemoryRef, audience: Audience): Promise<Summary> {
  const value = (await readFact(db, memory, summaryOwner(memory, audience), SUMMARY_KEY))?.value;
  if (!isRecord(value) || typeof value.text !== 'string' || typeof value.throughRunId !== 'string') {
    return { text: typeof value === 'string' ? value : '', throughRunId: null, position: 0 };
  }
  const turn = await db
    .selectFrom('_am_turns')
    .select('position')
    .where('store', '=', memory.eventsStore)
    .where('run_id', '=', value.throughRunId)
    .executeTakeFirst();
  // When retention has taken that turn, every turn that is left is a later one.
  return { text: value.text, throughRunId: value.throughRunId, position: turn?.position ?? 0 };
}

/** The oldest turns that are neither in the summary nor among the last `keep` messages. */
async function turnsToSummarize(
  db: Db,
  { memory, keep }: SummaryJob,
  audience: Audience,
  after: number,
): Promise<(TurnEntry & { bytes: number })[]> {
  const verbatim = historyTurns(db, memory, audience, after);
  // The latest turn may still be running.
  const messages = Math.max(keep, 1);
  const kept = turnsHolding(await verbatim.orderBy('position', 'desc').limit(messages).execute(), messages);
  return verbatim
    .select(bytesOfTurn(eventsTable(memory)))
    .where('position', '<', kept.at(-1)?.position ?? Number.MAX_SAFE_INTEGER)
    .orderBy('position')
    .limit(MAX_TURNS_AT_ONCE)
    .execute();
}

/** Queues a summary once a batch of messages is waiting for one, unless one is queued already. */
export async function queueSummaryIfDue(
  storage: Storage,
  tx: Db,
  job: SummaryJob,
  audience: Audience,
): Promise<boolean> {
  const { memory, keep } = job;
  const turns = await turnsToSummarize(tx, job, audience, (await readSummary(tx, memory, audience)).position);
  const batch = Math.min(Math.max(4, Math.ceil(keep / 2)), MAX_TURNS_AT_ONCE);
  if (turns.reduce((sum, turn) => sum + turn.messages, 0) < batch) return false;
  const { agentId } = memory;
  const queue = keyOf('summary', memory.eventsStore, agentId, audience.history.sessionId, audience.history.userId);
  const queued = await tx.selectFrom('_am_jobs').select('state').where('queue', '=', queue).execute();
  if (queued.some(({ state }) => state === 'pending')) return false;
  // The new job takes over the work of a failed one.
  if (queued.length > 0) await tx.deleteFrom('_am_jobs').where('queue', '=', queue).execute();
  const runId = turns.at(-1)?.runId ?? null;
  await enqueueJobs(storage, tx, [
    { kind: 'summary', queue, agentId, ownerId: agentId, ...audience.caller, runId, payload: job },
  ]);
  return true;
}

export async function readSummaryWork(
  db: Db,
  job: SummaryJob,
  audience: Audience,
): Promise<{ summary: Summary; turns: PastTurn[] }> {
  const summary = await readSummary(db, job.memory, audience);
  const runIds = oneStepOf(await turnsToSummarize(db, job, audience, summary.position)).map((turn) => turn.runId);
  return { summary, turns: await readTurns(db, job.memory, runIds) };
}

export interface SummaryUpdate {
  /** The summary that this one continues. */
  afterRunId: string | null;
  throughRunId: string;
  text: string;
}

/** Stores the update unless the summary has changed since it was read. */
export async function writeSummary(
  storage: Storage,
  tx: Db,
  memory: MemoryRef,
  audience: Audience,
  update: SummaryUpdate,
): Promise<boolean> {
  const owner = summaryOwner(memory, audience);
  await lockFacts(storage, tx, memory, owner);
  if ((await readSummary(tx, memory, audience)).throughRunId !== update.afterRunId) return false;
  const value = {
    text: memory.redactSecrets ? maskSecrets(update.text) : update.text,
    throughRunId: update.throughRunId,
  };
  await putFacts(tx, memory, owner, [{ key: SUMMARY_KEY, kind: 'summary', value }], null);
  return true;
}

/** Deletes the jobs first, so that a summary that is running cannot bring the summary back. */
export async function deleteSummary(tx: Db, memory: MemoryRef, audience: Audience): Promise<void> {
  const session = { agent_id: memory.agentId, session_id: audience.history.sessionId };
  const userId = audience.history.userId;
  const whose = userId === null ? session : { ...session, user_id: userId };
  await tx
    .deleteFrom('_am_jobs')
    .where((eb) => eb.and({ ...whose, kind: 'summary' }))
    .execute();
  await tx
    .deleteFrom(factsTable(memory))
    .where((eb) => eb.and({ ...whose, scope: 'session', key: SUMMARY_KEY }))
    .execute();
}
