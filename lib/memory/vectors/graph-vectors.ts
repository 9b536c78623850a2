import { type RawBuilder, sql } from 'kysely';
import { oneOf } from '../../storage/one-of';
import type { Storage } from '../../storage/storage';
import { closestItems } from './closest-items';
import { type EmbeddedKind, embeddedPartOf, PAGE_ITEMS } from './embedded-kind';
import type { Meaning } from './meaning';

/** The rows of a graph table that meet a condition, each filed under its layer. */
function graphKind(
  name: string,
  table: string,
  text: RawBuilder<unknown>,
  isWanted: RawBuilder<unknown>,
): EmbeddedKind {
  return {
    name,
    isFixed: false,
    sourceIn: () => name,

    async list({ db }, { agentId }, cursor) {
      const { rows } = await sql<{ item: string; scope: string | null }>`
        select id as item, (select id from _am_layers where id = page.layer and agent_id = ${agentId} and ${isWanted}) as scope
        from ${sql.id(table)} as page where id > ${cursor ?? ''} order by id limit ${PAGE_ITEMS}`.execute(db);
      return {
        items: rows.flatMap(({ item, scope }) => (scope === null ? [] : [{ item, scope }])),
        next: rows[PAGE_ITEMS - 1]?.item ?? null,
      };
    },

    async read(storage, db, _memory, items) {
      const { rows } = await sql<{ id: string; text: string }>`
        select id, ${text} as text from ${sql.id(table)} as page where ${oneOf(storage, 'id', items)}`.execute(db);
      return new Map(rows.map((row) => [row.id, embeddedPartOf(row.text)]));
    },
  };
}

/** Without its properties, which for a device may change every second. */
export const entityVectors = graphKind(
  'entity',
  '_am_entities',
  sql`name || ' (' || replace(type, '_', ' ') || ')'`,
  sql`page.speaker_id is null`,
);

/** A wish is always supplied, so it is never searched for. */
export const noteVectors = graphKind('note', '_am_notes', sql`page.text`, sql`page.kind = 'event'`);

type Closest = (
  storage: Storage,
  layerIds: string[],
  meaning: Meaning | undefined,
  count: number,
) => Promise<Map<string, number>>;

/** Ids with their closeness, best first. Some may be of what has since been deleted. */
export const closestEntities: Closest = (storage, ...search) => closestItems(storage, entityVectors, ...search);
export const closestNotes: Closest = (storage, ...search) => closestItems(storage, noteVectors, ...search);
