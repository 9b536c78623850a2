import { setImmediate } from 'node:timers/promises';
import { sql } from 'kysely';
import { foldLoosely } from '../../common/words';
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

const SEARCHED_AT_ONCE = 200;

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

function stringsIn(value: unknown): string[] {
  if (typeof value === 'string') return [value];
  return typeof value === 'object' && value !== null ? Object.values(value).flatMap(stringsIn) : [];
}

/** Text is searched as it reads too, since JSON escapes quotes and backslashes. */
function holds({ key, kind, value }: FactView, part: string): boolean {
  return [key, kind, JSON.stringify(value), ...stringsIn(value)].some((text) => foldLoosely(text).includes(part));
}

/** One owner's facts, by key. */
export async function browseFacts(
  db: Db,
  memory: MemoryRef,
  audience: Audience,
  query: FactQuery,
): Promise<Page<FactView>> {
  const part = foldLoosely(query.search);
  const size = part === '' ? query.limit + 1 : SEARCHED_AT_ONCE;
  const facts: FactView[] = [];
  for (let after = query.cursor ?? ''; facts.length <= query.limit; await setImmediate()) {
    const rows = await db
      .selectFrom(factsTable(memory))
      .select(['key', 'kind', 'value', 'updated_at'])
      .where(ownedBy(factOwner(memory, audience)))
      .where('key', '>', after)
      .$if(!query.hidden, (select) => select.where(VISIBLE_FACT))
      .orderBy('key')
      .limit(size)
      .execute();
    const views = rows.map((row) => ({ ...toFact(row), updatedAt: row.updated_at }));
    facts.push(...views.filter((fact) => part === '' || holds(fact, part)));
    if (rows.length < size) break;
    after = rows.at(-1)?.key ?? after;
  }
  return pageOf(facts.slice(0, query.limit + 1), query, (fact) => fact.key);
}
