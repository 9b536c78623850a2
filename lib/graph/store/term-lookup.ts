import { type RawBuilder, sql } from 'kysely';
import { batchesOf } from '../../common/batches';
import type { Engine } from '../../storage/engine';
import { prepared } from '../../storage/prepared';
import type { Storage } from '../../storage/storage';

const FEW_LAYERS = 2;
/** A long message in a script without spaces has many times as many. Other turns pass between such steps. */
export const TERMS_PER_STEP = 1_500;

export type TermTable = '_am_entity_terms' | '_am_note_terms';

export function inLayers(layerIds: string[], column = 'layer'): RawBuilder<boolean> {
  return sql`${sql.ref(column)} in (${sql.join(layerIds)})`;
}

export interface TermSearch {
  layerIds: string[];
  terms: string[];
  /** How many terms there are, if the layers are many. */
  sifted: number | null;
}

export function termSearch(layerIds: string[], terms: string[]): TermSearch {
  return { layerIds, terms, sifted: layerIds.length > FEW_LAYERS ? terms.length : null };
}

/** The terms as a query. Before many layers are searched for each, those that no layer has are left out. */
export function termsToTry(engine: Engine, table: TermTable, { terms, sifted }: TermSearch): RawBuilder<unknown> {
  const all = sql`select list.value as term from ${engine.list(terms)}`;
  if (sifted === null) return all;
  // The limit keeps the database from moving this test behind the join with the layers.
  return sql`${all} where exists (select 1 from ${sql.table(table)} where term = list.value) limit ${sifted}`;
}

const selectFiled = prepared((_db, search: TermSearch & { limit: number }, engine: Engine, table: TermTable) => {
  const [id, order] = table === '_am_note_terms' ? [sql`note_id`, sql`order by time desc`] : [sql`entity_id`, sql``];
  return sql<{ term: string; ids: string | null }>`
    select tried.term, (select string_agg(id, ' ') from (
      select ${id} as id from ${sql.table(table)} where term = tried.term and layer = layers.id
      ${order} limit ${search.limit}) as few) as ids
    from (${termsToTry(engine, table, search)}) as tried
    cross join (select list.value as id from ${engine.list(search.layerIds)}) as layers`;
});

/** What is filed under each term in each layer, at most `limit` of it, and of notes the latest. */
export async function filedUnder(
  storage: Storage,
  table: TermTable,
  layerIds: string[],
  terms: string[],
  limit: number,
): Promise<{ term: string; ids: string[] }[]> {
  const filed: { term: string; ids: string[] }[] = [];
  for (const batch of batchesOf(terms, TERMS_PER_STEP)) {
    if (terms.length > TERMS_PER_STEP) await storage.breathe();
    const { rows } = await selectFiled(storage.db, { ...termSearch(layerIds, batch), limit }, storage, table);
    for (const { term, ids } of rows) if (ids) filed.push({ term, ids: ids.split(' ') });
  }
  return filed;
}
