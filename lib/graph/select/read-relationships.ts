import { type QueryResult, type RawBuilder, sql } from 'kysely';
import { containsText } from '../../storage/contains-text';
import type { Engine } from '../../storage/engine';
import { oneOf } from '../../storage/one-of';
import { prepared } from '../../storage/prepared';
import type { Storage } from '../../storage/storage';
import { NEVER, now } from '../model/validity';
import { nameTerm } from '../store/entity-terms';

/** How many of a hub's latest neighbours are looked at, in each direction. */
const NEIGHBOURS_TRIED = 2_000;
const ENDS = ['source_id', 'target_id'] as const;

type Column = (typeof ENDS)[number];
type Sql = RawBuilder<unknown>;

/** One entity's relationships of one type in one direction, among those with no known end. */
export interface Bundle {
  entityId: string;
  column: Column;
  type: string;
}

function union(parts: Sql[]): Sql {
  return sql.join(parts, sql` union all `);
}

function idsIn({ rows }: QueryResult<{ id: string }>): string[] {
  return rows.map(({ id }) => id);
}

type RecentTable = '_am_relationships' | '_am_entities' | '_am_notes';

interface RecentPage {
  layers: { id: string }[];
  limit: number;
  offset: number;
  end: number;
  time: string | null;
}

const selectRecent = prepared((_db, { layers, limit, offset, end, time }: RecentPage, table: RecentTable) => {
  const conditions = {
    _am_relationships: [sql`valid_to = ''`, sql`valid_to > ${time}`],
    _am_entities: [sql`true`],
    _am_notes: [sql`holder = '' and ended = 0`],
  }[table];
  const latest = sql`order by stated_at desc, id desc`;
  const parts = layers.flatMap((layer) =>
    conditions.map(
      (condition) => sql`select * from (select id, stated_at from ${sql.table(table)}
        where layer = ${layer.id} and ${condition} ${latest} limit ${end}) as few`,
    ),
  );
  return sql<{ id: string }>`select id from (${union(parts)}) as latest ${latest} limit ${limit} offset ${offset}`;
});

/** A page of what was stated last in these layers, of the relationships those that have not ended. */
export async function recentIds(
  { db }: Storage,
  table: RecentTable,
  layerIds: string[],
  { limit, offset }: { limit: number; offset: number },
): Promise<string[]> {
  const layers = layerIds.map((id) => ({ id }));
  const time = table === '_am_relationships' ? now() : null;
  return idsIn(await selectRecent(db, { layers, limit, offset, end: offset + limit, time }, table));
}

const selectBundles = prepared((_db, { entityIds }: { entityIds: string[] }, engine: Engine) => {
  const of = (column: Column): Sql => sql`
    select distinct ${sql.ref(column)} as "entityId", ${sql.lit(column)} as "column", type from _am_relationships
    where ${oneOf(engine, column, entityIds)} and valid_to = ''`;
  return sql<Bundle>`${union(ENDS.map(of))}`;
});

export async function bundlesOf(storage: Storage, entityIds: string[]): Promise<Bundle[]> {
  return (await selectBundles(storage.db, { entityIds }, storage)).rows;
}

export async function idsInBundle({ db }: Storage, bundle: Bundle, limit: number): Promise<string[]> {
  return idsIn(
    await sql<{ id: string }>`select id from _am_relationships
      where ${sql.ref(bundle.column)} = ${bundle.entityId} and valid_to = '' and type = ${bundle.type}
      order by stated_at desc, id desc limit ${limit}`.execute(db),
  );
}

const selectAround = prepared((_db, around: { entityIds: string[]; open: number; closed: number }, engine: Engine) => {
  const some = (column: Column, which: Sql): Sql => sql`(select string_agg(id, ' ') from (
    select id from _am_relationships where ${sql.ref(column)} = list.value and ${which}) as few)`;
  const lists = ENDS.flatMap((column) => [
    some(column, sql`valid_to = '' order by stated_at desc, id desc limit ${around.open}`),
    some(column, sql`valid_to > ${NEVER} order by valid_to desc limit ${around.closed}`),
  ]);
  return sql<{ id: string }>`select concat_ws(' ', ${sql.join(lists)}) as id from ${engine.list(around.entityIds)}`;
});

/** In each direction, each entity's latest relationships with no known end, and those that end or ended last. */
export async function idsAround(
  storage: Storage,
  entityIds: string[],
  { open, closed }: { open: number; closed: number },
): Promise<string[]> {
  const found = idsIn(await selectAround(storage.db, { entityIds, open, closed }, storage));
  return found.join(' ').split(' ').filter(Boolean);
}

const selectBetween = prepared((_db, { entityIds }: { entityIds: string[] }, engine: Engine) => {
  const at = (column: Column): Sql =>
    sql`select id from _am_relationships where ${oneOf(engine, column, entityIds)} and valid_to <> ${NEVER}`;
  return sql<{ id: string }>`${at('source_id')} intersect ${at('target_id')}`;
});

export async function idsBetween(storage: Storage, entityIds: string[]): Promise<string[]> {
  return idsIn(await selectBetween(storage.db, { entityIds }, storage));
}

export interface Neighbour {
  linkId: string;
  entityId: string;
  /** How many of the words it has. */
  words: number;
}

const selectNeighbours = prepared(
  (_db, { entities, words, limit }: { entities: { id: string }[]; words: { word: string }[]; limit: number }) => {
    const sides = entities.flatMap(({ id }) =>
      ENDS.map(
        (near, index) => sql`select * from (
          select id, ${sql.ref(ENDS[1 - index] as Column)} as far from _am_relationships
          where ${sql.ref(near)} = ${id} and valid_to = '' order by stated_at desc limit ${NEIGHBOURS_TRIED}) as few`,
      ),
    );
    const has = words.map(
      ({ word }) => sql`case when ${containsText(sql`e.type || ' ' || e.search`, word)} then 1 else 0 end`,
    );
    return sql<Neighbour>`select * from (
        select side.id as "linkId", e.id as "entityId", ${sql.join(has, sql` + `)} as words
        from (${union(sides)}) as side cross join _am_entities e where e.id = side.far) as tried
      where words > 0 order by words desc, "linkId" desc limit ${limit}`;
  },
);

/** The entities next to these whose type, names or values hold the words, best first. */
export async function neighboursWith(
  { db }: Storage,
  entityIds: string[],
  words: string[],
  limit: number,
): Promise<Neighbour[]> {
  const search = { entities: entityIds.map((id) => ({ id })), words: words.map((word) => ({ word })), limit };
  return (await selectNeighbours(db, search)).rows;
}

const selectNamed = prepared(
  (_db, { layer, terms }: { layer: string; terms: string[] }, engine: Engine) => sql<{ term: string; id: string }>`
    select term, entity_id as id from _am_entity_terms where layer = ${layer} and ${oneOf(engine, 'term', terms)}`,
);

/** The entities of these names in a layer, by name. */
export async function namesakesIn(storage: Storage, layer: string, names: string[]): Promise<Map<string, string>> {
  const byTerm = new Map(names.map((name) => [nameTerm(name), name]));
  const { rows } = await selectNamed(storage.db, { layer, terms: [...byTerm.keys()] }, storage);
  return new Map(rows.map(({ term, id }) => [byTerm.get(term) ?? '', id]));
}

/** Those of the entities that had relationships, all of which have ended. */
export async function formerIds(storage: Storage, entityIds: string[]): Promise<Set<string>> {
  if (entityIds.length === 0) return new Set();
  const has = (validTo: Sql): Sql => sql`(
    exists (select 1 from _am_relationships where source_id = list.value and valid_to ${validTo}) or
    exists (select 1 from _am_relationships where target_id = list.value and valid_to ${validTo}))`;
  const former = sql<{ id: string }>`select list.value as id from ${storage.list(entityIds)}
    where ${has(sql`> ''`)} and not ${has(sql`= ''`)} and not ${has(sql`> ${now()}`)}`;
  return new Set(idsIn(await former.execute(storage.db)));
}
