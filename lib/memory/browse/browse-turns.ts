import { cutWithMarker } from '../../common/text';
import { oneOf } from '../../storage/one-of';
import type { Storage } from '../../storage/storage';
import { type Db, TURN_STATES } from '../../storage/tables';
import { type Audience, distinctionsOf } from '../audience';
import { toEvent } from '../events/event-rows';
import type { EventMethod, MemoryEvent } from '../events/event-types';
import { eventsTable, type MemoryRef } from '../memory-ref';
import { listReviews } from '../reviews/reviews';
import type { Page, PageQuery, TurnView } from './browse-types';
import { numericCursor, pageOf } from './paging';

const MESSAGE_CHARS = 4_000;

const CONVERSATION_METHODS: EventMethod[] = [
  'agent.request',
  'agent.response',
  'agent.warning',
  'agent.error',
  'memory.write',
  'graph.merge',
  'graph.error',
];

export interface TurnQuery extends PageQuery {
  /** Starts at this turn instead of the latest. */
  runId?: string;
}

function shortened(event: MemoryEvent): MemoryEvent {
  if (event.method !== 'agent.request' && event.method !== 'agent.response') return event;
  return { ...event, content: { ...event.content, text: cutWithMarker(event.content.text, MESSAGE_CHARS) } };
}

/** The turns of one history, newest first, failed and paused ones included. */
export async function browseTurns(
  storage: Storage,
  memory: MemoryRef,
  audience: Audience,
  query: TurnQuery,
): Promise<Page<TurnView>> {
  const { db } = storage;
  const ofStore = db.selectFrom('_am_turns').where('store', '=', memory.eventsStore);
  let select = ofStore.where('agent_id', '=', memory.agentId).where('session_id', '=', audience.history.sessionId);
  const { userId } = audience.history;
  if (distinctionsOf(memory).historyByUser && audience.groupId === null)
    select = select.where('user_id', userId === null ? 'is' : '=', userId);
  if (query.runId !== undefined) {
    select = select.where('position', '<=', ofStore.select('position').where('run_id', '=', query.runId));
  }
  const rows = await select
    .select(['run_id', 'position', 'time', 'state'])
    .where('state', 'in', TURN_STATES)
    .where('position', '<', numericCursor(query) ?? Number.MAX_SAFE_INTEGER)
    .orderBy('position', 'desc')
    .limit(query.limit + 1)
    .execute();
  const { items: turns, next } = pageOf(rows, query, (row) => row.position);

  const runIds = turns.map((turn) => turn.run_id);
  const eventRows = await db
    .selectFrom(eventsTable(memory))
    .selectAll()
    .where(oneOf(storage, 'run_id', runIds))
    .where('method', 'in', CONVERSATION_METHODS)
    .orderBy('seq')
    .execute();
  const events = eventRows.map((row) => shortened(toEvent(row)));
  const reviews = runIds.length > 0 ? await listReviews(storage, memory.agentId) : [];
  const items = turns.map(({ run_id: runId, time, state }) => ({
    runId,
    time,
    cleared: state === 'cleared',
    events: events.filter((event) => event.runId === runId),
    reviews: reviews.filter((review) => review.runId === runId),
  }));
  return { items, next };
}

/** All events of one run, oldest first. */
export async function browseTrace(
  db: Db,
  memory: MemoryRef,
  query: PageQuery & { runId: string },
): Promise<Page<MemoryEvent>> {
  const rows = await db
    .selectFrom(eventsTable(memory))
    .selectAll()
    .where('run_id', '=', query.runId)
    .where('seq', '>', numericCursor(query) ?? 0)
    .orderBy('seq')
    .limit(query.limit + 1)
    .execute();
  // As a condition in SQL, the agent would lead SQLite to an index that holds all of its events.
  const own = rows.filter((row) => row.agent_id === memory.agentId);
  const { items, next } = pageOf(own, query, (row) => row.seq);
  return { items: items.map(toEvent), next };
}
