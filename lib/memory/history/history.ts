import { type AliasedRawBuilder, type SelectQueryBuilder, sql } from 'kysely';
import { oneStepOf } from '../../storage/one-step';
import { prepared } from '../../storage/prepared';
import type { Db, Tables } from '../../storage/tables';
import type { Audience } from '../audience';
import type { EventMethod, TimedEvent } from '../events/event-types';
import { type Conversation, eventsTable, type MemoryRef } from '../memory-ref';

const TURNS_PER_PAGE = 100;

export interface TurnEntry {
  runId: string;
  position: number;
  messages: number;
}

/** The events of one turn that make up its messages, in order. */
export interface PastTurn {
  runId: string;
  events: TimedEvent[];
}

export interface HistoryWindow {
  /** User and assistant messages, rounded up to whole turns. */
  messages: number;
  /** Only turns after this position. */
  after: number;
  /** Reading stops once the turns hold this many characters; the prompt could not take more. */
  chars: number;
}

type TurnsQuery = SelectQueryBuilder<Tables, '_am_turns', TurnEntry>;
type History = Audience['history'] & { store: string; agentId: string; after: number };

function historyOf({ eventsStore: store, agentId }: MemoryRef, { history }: Audience, after: number): History {
  return { store, agentId, sessionId: history.sessionId, userId: history.userId, after };
}

/** The size of a turn's events, as a column of `_am_turns`. */
export function bytesOfTurn(table: 'events'): AliasedRawBuilder<number, 'bytes'> {
  return sql<number>`(select coalesce(sum(octet_length(content)), 0) from ${sql.id(table)} as event
    where event.run_id = _am_turns.run_id)`.as('bytes');
}

function turnsOf(db: Db, { store, agentId, sessionId, userId, after }: History): TurnsQuery {
  const turns = db
    .selectFrom('_am_turns')
    .select(['run_id as runId', 'position', 'messages'])
    .where('store', '=', store)
    .where('agent_id', '=', agentId)
    .where('session_id', '=', sessionId)
    .where('position', '>', after)
    .where('state', '=', 'history');
  return userId === null ? turns : turns.where('user_id', '=', userId);
}

/** The turns in the caller's history after a position, in no order. */
export function historyTurns(db: Db, memory: MemoryRef, audience: Audience, after: number): TurnsQuery {
  return turnsOf(db, historyOf(memory, audience, after));
}

const selectLatest = prepared(
  (db, { before, limit, ...history }: History & { before: number; limit: number }, table: 'events') =>
    turnsOf(db, history)
      .select(bytesOfTurn(table))
      .where('position', '<', before)
      .orderBy('position', 'desc')
      .limit(limit),
);

const selectEarlier = prepared((db, { runId, limit, ...history }: History & { runId: string; limit: number }) =>
  turnsOf(db, history)
    .select('user_id as userId')
    .where('position', '<', turnsOf(db, history).clearSelect().select('position').where('run_id', '=', runId))
    .orderBy('position', 'desc')
    .limit(limit),
);

/** The last turns before this one, oldest first. None if it is not in the caller's history itself. */
export async function turnsBefore(
  db: Db,
  { memory, audience }: Conversation,
  runId: string,
  limit: number,
): Promise<(TurnEntry & { userId: string | null })[]> {
  return (await selectEarlier(db, { ...historyOf(memory, audience, 0), runId, limit })).rows.reverse();
}

/** The first turns that together hold `messages` messages, or all if they hold fewer. */
export function turnsHolding(turns: TurnEntry[], messages: number): TurnEntry[] {
  let held = 0;
  return turns.filter((turn) => (held += turn.messages) - turn.messages < messages);
}

const METHODS = {
  messages: ['agent.request', 'agent.response', 'tool.request', 'tool.response'],
  calls: ['model.call'],
} satisfies Record<string, EventMethod[]>;

const selectEvents = prepared((db, runs: { id: string }[], table: 'events', methods: keyof typeof METHODS) => {
  const ids = runs.map(({ id }) => id);
  return db
    .selectFrom(table)
    .select(['seq', 'time', 'run_id', 'method', 'content'])
    .where('run_id', 'in', ids)
    .where('method', 'in', METHODS[methods]);
});

/** In the order of `runIds`. */
export async function readTurns(db: Db, memory: MemoryRef, runIds: string[]): Promise<PastTurn[]> {
  if (runIds.length === 0) return [];
  const read = (ids: string[], methods: keyof typeof METHODS): ReturnType<typeof selectEvents> =>
    selectEvents(
      db,
      ids.map((id) => ({ id })),
      eventsTable(memory),
      methods,
    );
  const { rows } = await read(runIds, 'messages');
  const withTools = new Set(rows.flatMap((row) => (row.method.startsWith('tool.') && row.run_id ? [row.run_id] : [])));
  if (withTools.size > 0) rows.push(...(await read([...withTools], 'calls')).rows);
  const eventsByRun = new Map(runIds.map((runId) => [runId, [] as TimedEvent[]]));
  for (const row of rows.sort((a, b) => a.seq - b.seq)) {
    const event = { time: row.time, method: row.method, content: JSON.parse(row.content) as unknown } as TimedEvent;
    if (event.method === 'model.call') delete event.content.prompt;
    eventsByRun.get(row.run_id ?? '')?.push(event);
  }
  return [...eventsByRun].map(([runId, events]) => ({ runId, events }));
}

export function charsOf(turn: PastTurn): number {
  return turn.events.reduce(
    (sum, { content }) => sum + ('text' in content ? content.text : 'output' in content ? content.output : '').length,
    0,
  );
}

/** The latest turns within the window, oldest first. */
export async function readHistory(
  db: Db,
  memory: MemoryRef,
  audience: Audience,
  window: HistoryWindow,
): Promise<PastTurn[]> {
  const newestFirst: PastTurn[] = [];
  let { messages, chars } = window;
  let before = Number.MAX_SAFE_INTEGER;
  while (messages > 0 && chars >= 0) {
    const limit = Math.min(messages, TURNS_PER_PAGE);
    const { rows: page } = await selectLatest(
      db,
      { ...historyOf(memory, audience, window.after), before, limit },
      eventsTable(memory),
    );
    const entries = turnsHolding(oneStepOf(page), messages);
    const runIds = entries.map((entry) => entry.runId);
    for (const turn of await readTurns(db, memory, runIds)) {
      // The turn that crosses the limit is kept, so that the prompt knows to warn.
      if (chars >= 0) newestFirst.push(turn);
      chars -= charsOf(turn);
    }
    if (page.length < limit && entries.length === page.length) break;
    for (const entry of entries) {
      messages -= entry.messages;
      before = entry.position;
    }
  }
  return newestFirst.reverse();
}
