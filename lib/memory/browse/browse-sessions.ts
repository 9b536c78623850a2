import { headOf } from '../../common/text';
import { anyColumnContains } from '../../storage/contains-text';
import type { Db } from '../../storage/tables';
import { distinctionsOf } from '../audience';
import { eventsTable, type MemoryRef } from '../memory-ref';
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
  return { time: message.time, preview: headOf((JSON.parse(message.content) as { text: string }).text, PREVIEW_CHARS) };
}

/** The agent's histories, the one last written first. Under User scope each user of a session has their own. */
export async function browseSessions(db: Db, memory: MemoryRef, query: SearchQuery): Promise<Page<SessionView>> {
  const history: ('user_id' | 'session_id')[] = distinctionsOf(memory).historyByUser
    ? ['user_id', 'session_id']
    : ['session_id'];
  const rows = await db
    .selectFrom('_am_turns')
    .select(history)
    .select(({ fn }) => [fn.max('position').as('latest'), fn.countAll<number>().as('turns')])
    .where('store', '=', memory.eventsStore)
    .where('agent_id', '=', memory.agentId)
    .groupBy(history)
    .having(({ fn }) => fn.max('position'), '<', numericCursor(query) ?? Number.MAX_SAFE_INTEGER)
    .having(anyColumnContains(history, query.search))
    .orderBy('latest', 'desc')
    .limit(query.limit + 1)
    .execute();
  const { items, next } = pageOf(rows, query, (row) => row.latest);
  const sessions: SessionView[] = [];
  for (const { session_id, user_id, turns, latest } of items) {
    sessions.push({ sessionId: session_id, userId: user_id ?? null, turns, ...(await glimpseOf(db, memory, latest)) });
  }
  return { items: sessions, next };
}
