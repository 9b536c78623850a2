import type { SelectQueryBuilder } from 'kysely';
import type { Db, Tables } from '../../storage/tables';
import type { Audience } from '../audience';
import type { EventMethod, TimedEvent } from '../events/event-types';
import { eventsTable, type MemoryRef } from '../memory-ref';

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

/** The turns in the caller's history after a position, in no order. */
export function historyTurns(
  db: Db,
  memory: MemoryRef,
  audience: Audience,
  after: number,
): SelectQueryBuilder<Tables, '_am_turns', TurnEntry> {
  const turns = db
    .selectFrom('_am_turns')
    .select(['run_id as runId', 'position', 'messages'])
    .where('store', '=', memory.eventsStore)
    .where('agent_id', '=', memory.agentId)
    .where('session_id', '=', audience.history.sessionId)
    .where('position', '>', after)
    .where('state', '=', 'history');
  const userId = audience.history.userId;
  return userId === null ? turns : turns.where('user_id', '=', userId);
}

/** The first turns that together hold `messages` messages, or all if they hold fewer. */
export function turnsHolding(turns: TurnEntry[], messages: number): TurnEntry[] {
  let held = 0;
  return turns.filter((turn) => (held += turn.messages) - turn.messages < messages);
}

type ContentRow = { seq: number; time: string; run_id: string | null; method: string; content: string };

function readEvents(db: Db, memory: MemoryRef, runIds: string[], methods: EventMethod[]): Promise<ContentRow[]> {
  return db
    .selectFrom(eventsTable(memory))
    .select(['seq', 'time', 'run_id', 'method', 'content'])
    .where('run_id', 'in', runIds)
    .where('method', 'in', methods)
    .execute();
}

/** In the order of `runIds`. */
export async function readTurns(db: Db, memory: MemoryRef, runIds: string[]): Promise<PastTurn[]> {
  if (runIds.length === 0) return [];
  const rows = await readEvents(db, memory, runIds, [
    'agent.request',
    'agent.response',
    'tool.request',
    'tool.response',
  ]);
  const withTools = new Set(rows.flatMap((row) => (row.method.startsWith('tool.') && row.run_id ? [row.run_id] : [])));
  if (withTools.size > 0) rows.push(...(await readEvents(db, memory, [...withTools], ['model.call'])));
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
    const page = await historyTurns(db, memory, audience, window.after)
      .where('position', '<', before)
      .orderBy('position', 'desc')
      .limit(limit)
      .execute();
    const entries = turnsHolding(page, messages);
    const runIds = entries.map((entry) => entry.runId);
    for (const turn of await readTurns(db, memory, runIds)) {
      // The turn that crosses the limit is kept, so that the prompt knows to warn.
      if (chars >= 0) newestFirst.push(turn);
      chars -= charsOf(turn);
    }
    if (page.length < limit) break;
    for (const entry of entries) {
      messages -= entry.messages;
      before = entry.position;
    }
  }
  return newestFirst.reverse();
}
