import { type RawBuilder, sql } from 'kysely';
import { headOf } from '../../common/text';
import { anyColumnContains } from '../../storage/contains-text';
import type { Db } from '../../storage/tables';
import { distinctionsOf } from '../audience';
import { eventsTable, type MemoryRef } from '../memory-ref';
import { IS_GROUP } from './browse-owners';
import type { Page, SearchQuery, SessionView } from './browse-types';
import { numericCursor, pageOf } from './paging';

const PREVIEW_CHARS = 120;

/** `position` is the sequence number of an event of the turn. */
async function glimpseOf(db: Db, memory: MemoryRef, position: number): Promise<Pick<SessionView, 'time' | 'preview'>> {
  const events = db.selectFrom(eventsTable(memory));
  const message = await events
    .select(['time', 'content'])
    .where('run_id', '=', events.select('run_id').where('seq', '=', position))
    .where('method', 'in', ['agent.request', 'agent.response'])
    .orderBy('seq')
    .executeTakeFirst();
  // Retention may have taken the turn since it was listed.
  if (!message) return { time: '', preview: '' };
  const { text } = JSON.parse(message.content) as { text: string };
  return { time: message.time, preview: text.length > PREVIEW_CHARS ? `${headOf(text, PREVIEW_CHARS)}…` : text };
}

interface History {
  session_id: string;
  user_id?: string | null;
  latest: number;
  turns: number;
}

/** A search finds a shared history by any of its speakers too. */
function latestHistories(
  db: Db,
  memory: MemoryRef,
  { byUser, within }: { byUser: boolean; within?: RawBuilder<boolean> },
  query: SearchQuery,
): Promise<History[]> {
  const columns: ('user_id' | 'session_id')[] = byUser ? ['user_id', 'session_id'] : ['session_id'];
  const matches = anyColumnContains(['user_id', 'session_id'], query.search);
  return db
    .selectFrom('_am_turns')
    .select(columns)
    .select(({ fn }) => [fn.max('position').as('latest'), fn.countAll<number>().as('turns')])
    .where('store', '=', memory.eventsStore)
    .where('agent_id', '=', memory.agentId)
    .$if(within !== undefined, (select) => select.where(within!))
    .groupBy(columns)
    .having(({ fn }) => fn.max('position'), '<', numericCursor(query) ?? Number.MAX_SAFE_INTEGER)
    .$if(query.search !== '', (select) => select.having(sql<boolean>`count(case when ${matches} then 1 end) > 0`))
    .orderBy('latest', 'desc')
    .limit(query.limit + 1)
    .execute();
}

/** The agent's histories, the one last written first. Under User scope each user of a session has their own. */
export async function browseSessions(db: Db, memory: MemoryRef, query: SearchQuery): Promise<Page<SessionView>> {
  const kinds = distinctionsOf(memory).historyByUser
    ? [
        { byUser: true, within: sql<boolean>`not ${IS_GROUP}` },
        { byUser: false, within: IS_GROUP },
      ]
    : [{ byUser: false }];
  const found = await Promise.all(kinds.map((kind) => latestHistories(db, memory, kind, query)));
  const rows = found.flat().sort((a, b) => b.latest - a.latest);
  const { items, next } = pageOf(rows, query, (row) => row.latest);
  const sessions: SessionView[] = [];
  for (const { session_id, user_id, turns, latest } of items) {
    sessions.push({ sessionId: session_id, userId: user_id ?? null, turns, ...(await glimpseOf(db, memory, latest)) });
  }
  return { items: sessions, next };
}
