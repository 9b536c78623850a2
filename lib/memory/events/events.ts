import type { Insertable } from 'kysely';
import { v7 as uuid } from 'uuid';
import { AgentError } from '../../common/agent-error';
import { batchesOf } from '../../common/batches';
import { maskDeep } from '../../common/secrets';
import { oneOf } from '../../storage/one-of';
import { bytesOf, oneStepOf } from '../../storage/one-step';
import { prepared } from '../../storage/prepared';
import type { Storage } from '../../storage/storage';
import type { Db, Tables } from '../../storage/tables';
import { indexTurns } from '../history/turn-index';
import { type Caller, type Conversation, eventsTable, type MemoryRef } from '../memory-ref';
import { toEvent } from './event-rows';
import type { EventBody, EventMethod, MemoryEvent, NewEvent, SequencedEvent } from './event-types';

const EVENTS_PER_INSERT = 200;
const EVENTS_PER_PAGE = 1_000;

const insertEvents = prepared((db, rows: Insertable<Tables['events']>[], table: 'events') =>
  db
    .insertInto(table)
    .values(rows)
    .onConflict((conflict) => conflict.column('id').doNothing())
    .returning(['id', 'seq']),
);

/** Makes events of one caller and run. Those without a time happen now. */
export function eventsOf(caller: Caller, runId: string | null, bodies: (EventBody & { time?: string })[]): NewEvent[] {
  const { sessionId, userId } = caller;
  return bodies.map((body) => ({ ...body, time: body.time ?? new Date().toISOString(), sessionId, userId, runId }));
}

/**
 * The only way in for events: it masks secrets and keeps the turn and search indexes in step.
 * An event whose id exists is passed over. Returns those that were stored, in order.
 */
export async function appendEvents(
  storage: Storage,
  tx: Db,
  memory: MemoryRef,
  events: NewEvent[],
  { isImport = false } = {},
): Promise<SequencedEvent[]> {
  const stored: SequencedEvent[] = [];
  for (const batch of batchesOf(events, EVENTS_PER_INSERT)) {
    const whole = batch.map((event) => {
      const content = memory.redactSecrets ? maskDeep(event.content) : event.content;
      return { ...event, content, id: event.id ?? uuid(), agentId: memory.agentId } as MemoryEvent;
    });
    const rows = whole.map((event) => ({
      id: event.id,
      time: event.time,
      agent_id: event.agentId,
      session_id: event.sessionId,
      user_id: event.userId,
      run_id: event.runId,
      method: event.method,
      content: JSON.stringify(event.content),
    }));
    const { rows: inserted } = await insertEvents(tx, rows, eventsTable(memory));
    const seqById = new Map(inserted.map((row) => [row.id, row.seq]));
    const added = whole.flatMap((event) => {
      const seq = seqById.get(event.id);
      return seq === undefined ? [] : [{ ...event, seq }];
    });
    await indexTurns(storage, tx, memory, added, isImport);
    stored.push(...added);
  }
  return stored;
}

export interface EventQuery {
  limit: number;
  /** Only events older than this event id, or than this time. */
  before?: { id: string } | { time: string };
  method?: EventMethod;
  /** The `next` of the page before. */
  cursor?: number;
}

/** A page of the session's latest events, newest first. It may hold fewer than `limit` and still have a next. */
export async function listEvents(
  storage: Storage,
  { memory, audience: { history }, limit, before, method, cursor }: Conversation & EventQuery,
): Promise<{ events: MemoryEvent[]; next?: number }> {
  const events = storage.db.selectFrom(eventsTable(memory));
  const ofAgent = events.where('agent_id', '=', memory.agentId);
  let select = ofAgent.where('session_id', '=', history.sessionId);
  if (history.userId !== null) select = select.where('user_id', '=', history.userId);
  if (method) select = select.where('method', '=', method);
  if (before && 'time' in before) select = select.where('time', '<', before.time);
  if (cursor !== undefined) select = select.where('seq', '<', cursor);
  else if (before && 'id' in before) {
    const { id } = before;
    const anchor = await ofAgent.select('seq').where('id', '=', id).executeTakeFirst();
    if (!anchor) throw new AgentError('invalid-input', `"before" must be a time or the id of an event, not "${id}".`);
    select = select.where('seq', '<', anchor.seq);
  }
  const latest = select.select(['seq', bytesOf('content')]).orderBy('seq', 'desc');
  const sizes = await latest.limit(Math.min(limit, EVENTS_PER_PAGE) + 1).execute();
  const page = oneStepOf(sizes.slice(0, Math.min(limit, EVENTS_PER_PAGE)));
  const seqs = page.map(({ seq }) => seq);
  const rows = await events
    .selectAll()
    .where(oneOf(storage, 'seq', seqs))
    .orderBy('seq', 'desc')
    .execute();
  return { events: rows.map(toEvent), next: page.length < sizes.length ? seqs.at(-1) : undefined };
}
