import { sql } from 'kysely';
import { groupBy } from '../../common/collections';
import { groupOfSession } from '../../common/ids';
import { keyOf } from '../../storage/key-of';
import { type FactOwner, ownedBy } from '../facts/fact-owner';
import { isHiddenKey } from '../facts/fact-rules';
import { toFact } from '../facts/facts';
import { factsTable, type MemoryRef } from '../memory-ref';
import { type EmbeddedKind, embeddedPartOf, PAGE_ITEMS } from './embedded-kind';

const KEY_COLUMNS = ['agent_id', 'scope', 'session_id', 'user_id', 'key'] as const;

export type FactKey = FactOwner & { key: string };

/** U+FFFF is spelt out, since the database would store it otherwise than a list of ids names it. */
export function itemOf(fact: FactKey): string {
  return JSON.stringify(KEY_COLUMNS.map((column) => fact[column])).replaceAll('\uffff', '\\uffff');
}

function factOf(item: string): FactKey {
  const values = JSON.parse(item) as string[];
  return Object.fromEntries(KEY_COLUMNS.map((column, index) => [column, values[index]])) as FactKey;
}

/** A group's facts are searched together, whichever member's they are. */
export function factScope(memory: MemoryRef, { agent_id, scope, session_id, user_id }: FactOwner): string {
  return keyOf(memory.factsStore, agent_id, scope, session_id, groupOfSession(session_id) === null ? user_id : '');
}

export const factVectors: EmbeddedKind = {
  name: 'fact',
  isFixed: false,
  sourceIn: (memory) => `fact:${memory.factsStore}`,

  async list({ db }, memory, cursor) {
    const { scope, session_id, user_id, key } = factOf(cursor ?? '["","","","",""]');
    const rows = await db
      .selectFrom(factsTable(memory))
      .select(KEY_COLUMNS)
      .where('agent_id', '=', memory.agentId)
      .where(sql<boolean>`(scope, session_id, user_id, key) > (${scope}, ${session_id}, ${user_id}, ${key})`)
      .orderBy(sql`scope, session_id, user_id, key`)
      .limit(PAGE_ITEMS)
      .execute();
    const last = rows[PAGE_ITEMS - 1];
    const visible = rows.filter((row) => !isHiddenKey(row.key));
    return {
      items: visible.map((row) => ({ item: itemOf(row), scope: factScope(memory, row) })),
      next: last ? itemOf(last) : null,
    };
  },

  async read(_storage, db, memory, items) {
    const texts = new Map<string, string>();
    for (const facts of groupBy(items.map(factOf), (fact) => itemOf({ ...fact, key: '' })).values()) {
      const { key: _, ...owner } = facts[0] as FactKey;
      const rows = await db
        .selectFrom(factsTable(memory))
        .select(['key', 'kind', 'value'])
        .where(ownedBy(owner))
        .where(
          'key',
          'in',
          facts.map(({ key }) => key),
        )
        .execute();
      for (const { key, value } of rows.map(toFact)) {
        const text = `${key.replaceAll('_', ' ')}: ${typeof value === 'string' ? value : JSON.stringify(value)}`;
        texts.set(itemOf({ ...owner, key }), embeddedPartOf(text));
      }
    }
    return texts;
  },
};
