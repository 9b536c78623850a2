import { sql } from 'kysely';
import type { Storage } from '../../storage/storage';
import type { Page, PageQuery } from '../browse/browse-types';
import { numericCursor, pageOf } from '../browse/paging';
import type { Meaning } from '../vectors/meaning';
import { type DocumentOwner, ownerViewOf, scopeOf } from './document-owner';
import type { DocumentRow } from './document-tables';
import type { DocumentSummary, DocumentView, FoundPassage, PassageView } from './document-views';
import { passageViewOf, readPassagesFrom } from './passage-rows';
import { searchDocuments } from './search-documents';

const SEARCHED_OWNERS = 50;

function summaryOf({ name, type, url, bytes, pages, passages, run_id, updated_at }: DocumentRow): DocumentSummary {
  return { name, type, url, bytes, pages, passages, learn: run_id !== null, updatedAt: updated_at };
}

/** One owner's, by name. */
export async function listDocuments(
  { db }: Storage,
  { agentId, owner }: { agentId: string; owner: DocumentOwner },
): Promise<DocumentSummary[]> {
  const rows = await db
    .selectFrom('_am_documents')
    .selectAll()
    .where('scope', '=', scopeOf(agentId, owner))
    .where('state', '=', sql.lit('live'))
    .orderBy('name')
    .execute();
  return rows.map(summaryOf);
}

/** Everyone's, the newest first. */
export async function browseDocuments(
  { db }: Storage,
  query: PageQuery & { agentId: string },
): Promise<Page<DocumentView>> {
  const rows = await db
    .selectFrom('_am_documents')
    .selectAll()
    .where((eb) => eb.and({ agent_id: query.agentId, state: 'live' }))
    .$if(query.cursor !== undefined, (all) => all.where('id', '<', query.cursor ?? ''))
    .orderBy('id', 'desc')
    .limit(query.limit + 1)
    .execute();
  const views = rows.map((row) => ({ id: row.id, ...summaryOf(row), owner: ownerViewOf(row) }));
  return pageOf(views, query, ({ id }) => id);
}

export async function browsePassages(
  { db }: Storage,
  query: PageQuery & { agentId: string; documentId: string },
): Promise<Page<PassageView>> {
  const from = { documentId: query.documentId, place: numericCursor(query) ?? 0, limit: query.limit + 1 };
  const rows = await readPassagesFrom(db, query.agentId, from);
  return pageOf(rows.map(passageViewOf), query, ({ place }) => place + 1);
}

/** For an operator: the agent-wide documents, and those of the owners who added one last. */
export async function searchEveryonesDocuments(
  storage: Storage,
  search: { agentId: string; query: string; meaning?: Meaning; limit: number },
): Promise<FoundPassage[]> {
  const owners = await storage.db
    .selectFrom('_am_documents')
    .select(['session_id as sessionId', 'user_id as userId'])
    .where((eb) => eb.and({ agent_id: search.agentId, state: 'live' }))
    .groupBy(['session_id', 'user_id'])
    .orderBy(sql`coalesce(session_id, user_id) is not null, max(id) desc`)
    .limit(SEARCHED_OWNERS + 1)
    .execute();
  return searchDocuments(storage, { ...search, owners });
}
