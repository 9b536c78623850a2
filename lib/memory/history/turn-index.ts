import { sql } from 'kysely';
import { batchesOf } from '../../common/batches';
import { prepared } from '../../storage/prepared';
import type { Storage } from '../../storage/storage';
import type { Db, TurnRow } from '../../storage/tables';
import { audienceOf } from '../audience';
import { toEvent } from '../events/event-rows';
import type { SequencedEvent } from '../events/event-types';
import { eventsTable, type MemoryRef } from '../memory-ref';
import { indexMessages, type SearchableMessage, unindexRuns } from '../recall/search-index';

/** What an event makes of its turn. `hidden` never replaces another state; undefined leaves the turn alone. */
function stateAfter(event: SequencedEvent): TurnRow['state'] | undefined {
  switch (event.method) {
    case 'agent.request':
      return event.content.imported ? 'history' : 'hidden';
    case 'agent.error':
      return 'hidden';
    case 'agent.response':
    case 'tool.request':
    case 'tool.response':
      return 'history';
    case 'review.request':
      return 'paused';
    default:
      return undefined;
  }
}

function turnRowsOf(memory: MemoryRef, events: SequencedEvent[]): TurnRow[] {
  const turns = new Map<string, TurnRow>();
  for (const event of events) {
    const state = stateAfter(event);
    if (!state || event.runId === null) continue;
    const before = turns.get(event.runId);
    const isMessage = event.method === 'agent.request' || event.method === 'agent.response';
    turns.set(event.runId, {
      store: memory.eventsStore,
      run_id: event.runId,
      agent_id: memory.agentId,
      session_id: event.sessionId,
      user_id: event.userId,
      position: event.seq,
      time: event.time,
      messages: (before?.messages ?? 0) + Number(isMessage),
      state: state === 'hidden' ? (before?.state ?? state) : state,
    });
  }
  return [...turns.values()];
}

async function requestOf(tx: Db, memory: MemoryRef, runId: string): Promise<SequencedEvent | undefined> {
  const row = await tx
    .selectFrom(eventsTable(memory))
    .selectAll()
    .where('run_id', '=', runId)
    .where('method', '=', 'agent.request')
    .executeTakeFirst();
  return row && { ...toEvent(row), seq: row.seq };
}

function asSearchable(event: SequencedEvent | undefined): SearchableMessage[] {
  if ((event?.method !== 'agent.request' && event?.method !== 'agent.response') || event.runId === null) return [];
  const { seq, runId, sessionId, userId, time, content } = event;
  const role = event.method === 'agent.request' ? 'user' : 'assistant';
  return [{ seq, runId, sessionId, userId, time, role, name: content.name ?? null, text: content.text }];
}

/** A question becomes searchable with its answer, so that recall never brings back a failed or paused turn. */
async function answeredMessages(tx: Db, memory: MemoryRef, events: SequencedEvent[]): Promise<SearchableMessage[]> {
  const requests = new Map<string | null, SequencedEvent>();
  const messages: SearchableMessage[] = [];
  for (const event of events) {
    if (event.method !== 'agent.request' && event.method !== 'agent.response') continue;
    if (event.content.imported) messages.push(...asSearchable(event));
    else if (event.method === 'agent.request') requests.set(event.runId, event);
    else if (event.runId !== null) {
      const request = requests.get(event.runId) ?? (await requestOf(tx, memory, event.runId));
      messages.push(...asSearchable(request), ...asSearchable(event));
    }
  }
  return messages;
}

const upsertTurns = prepared((db, turns: TurnRow[]) =>
  db
    .insertInto('_am_turns')
    .values(turns)
    .onConflict((conflict) =>
      conflict.columns(['store', 'run_id']).doUpdateSet({
        position: sql`excluded.position`,
        time: sql`excluded.time`,
        messages: sql`_am_turns.messages + excluded.messages`,
        state: sql`case excluded.state when 'hidden' then _am_turns.state else excluded.state end`,
      }),
    ),
);

async function advanceTurns(storage: Storage, tx: Db, memory: MemoryRef, events: SequencedEvent[]): Promise<void> {
  const turns = turnRowsOf(memory, events);
  if (turns.length === 0) return;
  await upsertTurns(tx, turns);
  const messages = await answeredMessages(tx, memory, events);
  if (messages.length > 0) await indexMessages(storage, tx, memory, messages);
}

async function clearTurns(
  storage: Storage,
  tx: Db,
  memory: MemoryRef,
  event: SequencedEvent & { method: 'history.clear' },
  isImport: boolean,
): Promise<void> {
  let update = tx
    .updateTable('_am_turns')
    .set({ state: 'cleared' })
    .where('store', '=', memory.eventsStore)
    .where('agent_id', '=', memory.agentId)
    .where('session_id', '=', event.sessionId)
    .where('state', '=', 'history');
  // Under the scope of its own time, which an imported clear need not share with this memory.
  const { userId } = audienceOf(event.content, event).history;
  if (userId !== null) update = update.where('user_id', '=', userId);
  // An old clear has no say over what was said here since.
  if (isImport) update = update.where('time', '<=', event.time);
  const runIds = (await update.returning('run_id').execute()).map((row) => row.run_id);
  for (const batch of batchesOf(runIds, 500)) await unindexRuns(storage, tx, memory, batch);
}

/** Applies new events to the turn and search indexes. Replaying a log through it rebuilds both. */
export async function indexTurns(
  storage: Storage,
  tx: Db,
  memory: MemoryRef,
  events: SequencedEvent[],
  isImport: boolean,
): Promise<void> {
  let start = 0;
  for (const [index, event] of events.entries()) {
    if (event.method !== 'history.clear') continue;
    await advanceTurns(storage, tx, memory, events.slice(start, index));
    await clearTurns(storage, tx, memory, event, isImport);
    start = index + 1;
  }
  await advanceTurns(storage, tx, memory, events.slice(start));
}

const selectTurn = prepared((db, key: Pick<TurnRow, 'store' | 'run_id'>) =>
  db
    .selectFrom('_am_turns')
    .select('state')
    .where((eb) => eb.and(key)),
);

export async function hasTurn(db: Db, memory: MemoryRef, runId: string): Promise<boolean> {
  return (await selectTurn(db, { store: memory.eventsStore, run_id: runId })).rows.length > 0;
}

/** Takes at most 500 runs out of the turn and search indexes, as their events are deleted. */
export async function unindexTurns(storage: Storage, tx: Db, memory: MemoryRef, runIds: string[]): Promise<void> {
  if (runIds.length === 0) return;
  await tx.deleteFrom('_am_turns').where('store', '=', memory.eventsStore).where('run_id', 'in', runIds).execute();
  await unindexRuns(storage, tx, memory, runIds);
}

/** For pauses that nothing will ever end, which retention would pass over for good. */
export async function hidePausedTurns(tx: Db, memory: MemoryRef, runIds: string[]): Promise<void> {
  if (runIds.length === 0) return;
  await tx
    .updateTable('_am_turns')
    .set({ state: 'hidden' })
    .where((eb) => eb.and({ store: memory.eventsStore, state: 'paused' }))
    .where('run_id', 'in', runIds)
    .execute();
}
