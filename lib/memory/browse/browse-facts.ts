import { sql } from 'kysely';
import { anyColumnContains } from '../../storage/contains-text';
import type { Db } from '../../storage/tables';
import { type Audience, distinctionsOf } from '../audience';
import { factOwner, ownedBy } from '../facts/fact-owner';
import { toFact, VISIBLE_FACT } from '../facts/facts';
import { factsTable, type MemoryRef } from '../memory-ref';
import type { FactOwnerView, FactView, Page, SearchQuery } from './browse-types';
import { pageOf } from './paging';

/** The column that holds the id, and the one that is left empty. */
const HOLDER_COLUMNS = { user: ['user_id', 'session_id'], session: ['session_id', 'user_id'] } as const;

export interface FactQuery extends SearchQuery {
  hidden: boolean;
}

/** The sessions or users that have facts under the current scope, by id. Token counters make that all who talked. */
export async function browseFactOwners(db: Db, memory: MemoryRef, query: SearchQuery): Promise<Page<FactOwnerView>> {
  const { holder } = distinctionsOf(memory);
  const [id, unused] = HOLDER_COLUMNS[holder];
  const rows = await db
    .selectFrom(factsTable(memory))
    .select([sql.ref<string>(id).as('id'), sql<number>`count(case when ${VISIBLE_FACT} then 1 end)`.as('facts')])
    .where('agent_id', '=', memory.agentId)
    .where('scope', '=', holder)
    .where(unused, '=', '')
    .where(id, '>', query.cursor ?? '')
    .where(anyColumnContains([id], query.search))
    .groupBy(id)
    .orderBy(id)
    .limit(query.limit + 1)
    .execute();
  return pageOf(rows, query, (row) => row.id);
}

/** One owner's facts, by key. */
export async function browseFacts(
  db: Db,
  memory: MemoryRef,
  audience: Audience,
  query: FactQuery,
): Promise<Page<FactView>> {
  const rows = await db
    .selectFrom(factsTable(memory))
    .select(['key', 'kind', 'value', 'updated_at'])
    .where(ownedBy(factOwner(memory, audience)))
    .where('key', '>', query.cursor ?? '')
    .where(anyColumnContains(['key', 'kind', 'value'], query.search))
    .$if(!query.hidden, (select) => select.where(VISIBLE_FACT))
    .orderBy('key')
    .limit(query.limit + 1)
    .execute();
  const facts = rows.map((row) => ({ ...toFact(row), updatedAt: row.updated_at }));
  return pageOf(facts, query, (fact) => fact.key);
}
