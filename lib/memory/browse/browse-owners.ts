import { type RawBuilder, sql } from 'kysely';
import { distinct } from '../../common/collections';
import { GROUP_SESSION_PREFIX } from '../../common/ids';
import { anyColumnContains } from '../../storage/contains-text';
import type { Db } from '../../storage/tables';
import { distinctionsOf } from '../audience';
import { NAME_KEY } from '../facts/fact-rules';
import { VISIBLE_FACT } from '../facts/facts';
import { factsTable, type MemoryRef, type Scope } from '../memory-ref';
import type { FactOwnerView, MemberView, Page, SearchQuery } from './browse-types';
import { pageOf } from './paging';

/** As a range, so that an index finds them. */
export const IS_GROUP = sql<boolean>`(session_id >= ${GROUP_SESSION_PREFIX} and session_id < ${GROUP_SESSION_PREFIX.replace(/:$/, ';')})`;

interface Listing {
  id: 'session_id' | 'user_id';
  scope: Scope;
  /** Narrows both facts and turns. */
  within?: RawBuilder<boolean>;
  /** Narrows the facts alone. */
  ofFacts?: RawBuilder<boolean>;
}

/** The ids that have facts or turns, in order. Someone whose only turn failed has no fact, but is stored all the same. */
async function listIds(db: Db, memory: MemoryRef, listing: Listing, query: SearchQuery): Promise<Page<FactOwnerView>> {
  const { id, scope, within = sql`1 = 1`, ofFacts = sql`1 = 1` } = listing;
  const pageFrom = (table: string, facts: RawBuilder<unknown>, condition: RawBuilder<unknown>): RawBuilder<unknown> =>
    sql`(select ${sql.ref(id)} as id, ${facts} as facts from ${sql.table(table)}
      where agent_id = ${memory.agentId} and ${condition} and ${within}
        and ${sql.ref(id)} > ${query.cursor ?? ''} and ${anyColumnContains([id], query.search)}
      group by ${sql.ref(id)} order by ${sql.ref(id)} limit ${query.limit + 1})`;
  const visible = sql`count(case when ${VISIBLE_FACT} then 1 end)`;
  const withFacts = pageFrom(factsTable(memory), visible, sql`scope = ${scope} and ${ofFacts}`);
  const withTurns = pageFrom('_am_turns', sql`0`, sql`store = ${memory.eventsStore}`);
  const { rows } = await sql<FactOwnerView>`select id, max(facts) as facts
    from (select * from ${withFacts} as with_facts union all select * from ${withTurns} as with_turns) as owners
    group by id order by id limit ${query.limit + 1}`.execute(db);
  return pageOf(rows, query, (row) => row.id);
}

/** The sessions or the users, whichever the scope gives facts to. */
export function browseFactOwners(db: Db, memory: MemoryRef, query: SearchQuery): Promise<Page<FactOwnerView>> {
  const scope = distinctionsOf(memory).holder;
  const unused = sql.ref(scope === 'user' ? 'session_id' : 'user_id');
  return listIds(db, memory, { id: `${scope}_id`, scope, ofFacts: sql`${unused} = ''` }, query);
}

/** By the ids of their sessions. Each counts the facts of all its members. */
export function browseGroups(db: Db, memory: MemoryRef, query: SearchQuery): Promise<Page<FactOwnerView>> {
  return listIds(db, memory, { id: 'session_id', scope: 'session', within: IS_GROUP }, query);
}

/** The names that members of a group last spoke under, by user id. */
export async function memberNames(
  db: Db,
  memory: MemoryRef,
  sessionId: string,
  userIds: string[],
): Promise<Map<string, string>> {
  if (userIds.length === 0) return new Map();
  const rows = await db
    .selectFrom(factsTable(memory))
    .select(['user_id', 'value'])
    .where((eb) => eb.and({ agent_id: memory.agentId, scope: 'session', session_id: sessionId, key: NAME_KEY }))
    .where('user_id', 'in', distinct(userIds))
    .execute();
  return new Map(rows.map((row) => [row.user_id, String(JSON.parse(row.value))]));
}

/** The users who have a part in a session or a group. */
export async function browseMembers(
  db: Db,
  memory: MemoryRef,
  query: SearchQuery & { sessionId: string },
): Promise<Page<MemberView>> {
  const within = sql<boolean>`session_id = ${query.sessionId}`;
  const { items, next } = await listIds(db, memory, { id: 'user_id', scope: 'session', within }, query);
  const userIds = items.map(({ id }) => id);
  const names = await memberNames(db, memory, query.sessionId, userIds);
  return { items: userIds.map((userId) => ({ userId, name: names.get(userId) ?? null })), next };
}
