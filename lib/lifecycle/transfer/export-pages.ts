import { sql } from 'kysely';
import type { LayerPage } from '../../graph/store/export-layer';
import { oneOf } from '../../storage/one-of';
import type { Storage } from '../../storage/storage';
import { byAnother } from '../erase/by-another';
import { toEvent } from '../../memory/events/event-rows';
import type { MemoryEvent } from '../../memory/events/event-types';
import { toFact } from '../../memory/facts/facts';
import { eventsTable, factsTable, type MemoryRef } from '../../memory/memory-ref';
import type { ExportedFact } from './export-format';

const FACTS_PER_PAGE = 200;
const EVENTS_PER_PAGE = 500;
/** A page is copied to the main thread in one go, so it must stay small even when messages are long. */
const BYTES_PER_PAGE = 1_000_000;

export interface PageRequest {
  memory: MemoryRef;
  /** Null is everyone. */
  userId: string | null;
  after: string;
}

export async function exportFacts(
  { db }: Storage,
  { memory, userId, after }: PageRequest,
): Promise<LayerPage<ExportedFact>> {
  const [facts, events] = [factsTable(memory), sql.id(eventsTable(memory))];
  const order = ['scope', 'session_id', 'user_id', 'key'] as const;
  const inSession = sql`from ${events} where agent_id = ${memory.agentId} and session_id = ${sql.ref(`${facts}.session_id`)}`;
  const isTheirs = sql<boolean>`(user_id = ${userId} or written_by = ${userId} or (scope = 'session' and user_id = ''
    and session_id in (select session_id from ${events} where agent_id = ${memory.agentId} and user_id = ${userId})
    and not exists (select 1 ${inSession} and ${byAnother(userId)})))`;
  const rows = await db
    .selectFrom(facts)
    .selectAll()
    .where('agent_id', '=', memory.agentId)
    .$if(userId !== null, (query) => query.where(isTheirs))
    .$if(after !== '', (query) =>
      query.where(sql<boolean>`(scope, session_id, user_id, key) > (${sql.join(JSON.parse(after) as string[])})`),
    )
    .orderBy(sql`scope, session_id, user_id, key`)
    .limit(FACTS_PER_PAGE)
    .execute();
  const last = rows[FACTS_PER_PAGE - 1];
  const records = rows.map((row) => ({
    agentId: row.agent_id,
    scope: row.scope,
    sessionId: row.session_id || null,
    userId: row.user_id || null,
    ...toFact(row),
    updatedAt: row.updated_at,
    writtenBy: row.written_by,
  }));
  return { records, next: last ? JSON.stringify(order.map((column) => last[column])) : null };
}

export async function exportEvents(
  storage: Storage,
  { memory, userId, after }: PageRequest,
): Promise<LayerPage<MemoryEvent>> {
  const events = storage.db.selectFrom(eventsTable(memory));
  // For everyone, the log is walked in order: an index by agent would sort all of its events again for each page.
  const whose =
    userId === null
      ? sql<boolean>`agent_id || '' = ${memory.agentId}`
      : sql<boolean>`agent_id = ${memory.agentId} and user_id = ${userId}`;
  const sizes = await events
    .select(['seq', sql<number>`octet_length(content)`.as('bytes')])
    .where(whose)
    .where('seq', '>', Number(after))
    .orderBy('seq')
    .limit(EVENTS_PER_PAGE)
    .execute();
  let total = 0;
  const seqs = sizes.filter(({ bytes }) => (total += bytes) - bytes < BYTES_PER_PAGE).map(({ seq }) => seq);
  const rows = await events
    .selectAll()
    .where(oneOf(storage, 'seq', seqs))
    .orderBy('seq')
    .execute();
  const records = rows.map(toEvent);
  // A traced prompt may hold what others said, in a group's history or a shared graph.
  for (const event of records) if (userId !== null && event.method === 'model.call') delete event.content.prompt;
  return { records, next: seqs.length > 0 ? String(seqs.at(-1)) : null };
}
