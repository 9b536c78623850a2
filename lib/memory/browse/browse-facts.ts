import { setImmediate } from 'node:timers/promises';
import { sql } from 'kysely';
import { foldLoosely } from '../../common/words';
import type { Db } from '../../storage/tables';
import type { Audience } from '../audience';
import { factOwner } from '../facts/fact-owner';
import { toFact, VISIBLE_FACT } from '../facts/facts';
import { factsTable, type MemoryRef } from '../memory-ref';
import { memberNames } from './browse-owners';
import type { FactView, Page, SearchQuery } from './browse-types';
import { pageOf, pairCursor } from './paging';

const SEARCHED_AT_ONCE = 200;

export interface FactQuery extends SearchQuery {
  hidden: boolean;
}

function stringsIn(value: unknown): string[] {
  if (typeof value === 'string') return [value];
  return typeof value === 'object' && value !== null ? Object.values(value).flatMap(stringsIn) : [];
}

/** Text is searched as it reads too, since JSON escapes quotes and backslashes. */
function holds({ key, kind, value, member }: FactView, part: string): boolean {
  const texts = [key, kind, JSON.stringify(value), ...stringsIn(value), ...stringsIn(member)];
  return texts.some((text) => foldLoosely(text).includes(part));
}

/** One owner's facts, by key. A group's are those of all, and then each member's. */
export async function browseFacts(
  db: Db,
  memory: MemoryRef,
  audience: Audience,
  query: FactQuery,
): Promise<Page<FactView>> {
  const isGroup = audience.groupId !== null;
  const { user_id: userId, ...holder } = factOwner(memory, audience);
  const part = foldLoosely(query.search);
  const size = part === '' ? query.limit + 1 : SEARCHED_AT_ONCE;
  const facts: FactView[] = [];
  let after = isGroup ? pairCursor(query) : [userId, query.cursor ?? ''];
  for (; facts.length <= query.limit; await setImmediate()) {
    const rows = await db
      .selectFrom(factsTable(memory))
      .select(['user_id', 'key', 'kind', 'value', 'updated_at'])
      .where((eb) => eb.and(isGroup ? holder : { ...holder, user_id: userId }))
      .where(sql<boolean>`(user_id, key) > (${sql.join(after)})`)
      .$if(!query.hidden, (select) => select.where(VISIBLE_FACT))
      .orderBy('user_id')
      .orderBy('key')
      .limit(size)
      .execute();
    const memberIds = rows.map((row) => row.user_id);
    const names = isGroup && (await memberNames(db, memory, holder.session_id, memberIds));
    const views = rows.map((row) => ({
      ...toFact(row),
      updatedAt: row.updated_at,
      ...(names && { member: row.user_id ? { userId: row.user_id, name: names.get(row.user_id) ?? null } : null }),
    }));
    facts.push(...views.filter((fact) => part === '' || holds(fact, part)));
    const last = rows[size - 1];
    if (!last) break;
    after = [last.user_id, last.key];
  }
  const cursorOf = ({ key, member }: FactView): string => (isGroup ? JSON.stringify([member?.userId ?? '', key]) : key);
  return pageOf(facts.slice(0, query.limit + 1), query, cursorOf);
}
