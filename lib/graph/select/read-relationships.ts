import { sql } from 'kysely';
import { oneOf } from '../../storage/one-of';
import type { Storage } from '../../storage/storage';
import { nameTerm } from '../store/entity-terms';
import type { Entity } from '../model/records';
import { toEntity } from '../store/rows';

/** A current relationship, with the names at its ends. */
export interface Link {
  id: string;
  sourceId: string;
  source: string;
  type: string;
  targetId: string;
  target: string;
  properties: string;
}

/** One entity's current relationships of one type in one direction. */
export interface Bundle {
  entityId: string;
  column: 'source_id' | 'target_id';
  type: string;
}

const LINKS = sql`select r.id, r.source_id as "sourceId", s.name as source, r.type, r.target_id as "targetId",
    t.name as target, r.properties
  from _am_relationships r cross join _am_entities s cross join _am_entities t
  where s.id = r.source_id and t.id = r.target_id`;

export async function readLinks(storage: Storage, ids: string[]): Promise<Link[]> {
  if (ids.length === 0) return [];
  const newestFirst = sql<Link>`${LINKS} and ${oneOf(storage, 'r.id', ids)} order by r.stated_at desc, r.id desc`;
  return (await newestFirst.execute(storage.db)).rows;
}

export async function recentLinks(storage: Storage, layer: string, limit: number, offset: number): Promise<Link[]> {
  const page = sql<Link>`${LINKS} and r.layer = ${layer} and r.valid_to = ''
    order by r.stated_at desc, r.id desc limit ${limit} offset ${offset}`;
  return (await page.execute(storage.db)).rows;
}

export async function recentEntities(
  storage: Storage,
  layer: string,
  limit: number,
  offset: number,
): Promise<Entity[]> {
  const { rows } = await sql<Parameters<typeof toEntity>[0]>`select id, name, speaker_id, stated_at, state
    from _am_entities where layer = ${layer}
    order by stated_at desc, id desc limit ${limit} offset ${offset}`.execute(storage.db);
  return rows.map(toEntity);
}

export async function bundlesOf(storage: Storage, entityIds: string[]): Promise<Bundle[]> {
  const of = (column: Bundle['column']): ReturnType<typeof sql> => sql`
    select distinct ${sql.ref(column)} as "entityId", ${sql.lit(column)} as "column", type from _am_relationships
    where ${oneOf(storage, column, entityIds)} and valid_to = ''`;
  return (await sql<Bundle>`${of('source_id')} union all ${of('target_id')}`.execute(storage.db)).rows;
}

export async function idsInBundle(storage: Storage, bundle: Bundle, limit: number): Promise<string[]> {
  const { rows } = await sql<{ id: string }>`select id from _am_relationships
    where ${sql.ref(bundle.column)} = ${bundle.entityId} and valid_to = '' and type = ${bundle.type}
    order by stated_at desc, id desc limit ${limit}`.execute(storage.db);
  return rows.map(({ id }) => id);
}

/** Each entity's newest relationships, at most `limit` in each direction. */
export async function idsAround(storage: Storage, entityIds: string[], limit: number): Promise<string[]> {
  const newest = (column: Bundle['column']): ReturnType<typeof sql> => sql`
    (select string_agg(id, ' ') from (select id from _am_relationships
      where ${sql.ref(column)} = list.value and valid_to = '' order by stated_at desc, id desc limit ${limit}) as few)`;
  const { rows } = await sql<{ ids: string }>`
    select concat_ws(' ', ${newest('source_id')}, ${newest('target_id')}) as ids
    from ${storage.list(entityIds)}`.execute(storage.db);
  return rows.flatMap(({ ids }) => ids.split(' ')).filter(Boolean);
}

export async function idsBetween(storage: Storage, entityIds: string[]): Promise<string[]> {
  const { rows } = await sql<{ id: string }>`select id from _am_relationships
    where ${oneOf(storage, 'source_id', entityIds)} and valid_to = '' and id in (
      select id from _am_relationships where ${oneOf(storage, 'target_id', entityIds)} and valid_to = '')`.execute(
    storage.db,
  );
  return rows.map(({ id }) => id);
}

/** The entities of these names in a layer, by name. */
export async function namesakesIn(storage: Storage, layer: string, names: string[]): Promise<Map<string, string>> {
  const byTerm = new Map(names.map((name) => [nameTerm(name), name]));
  const { rows } = await sql<{ term: string; id: string }>`select term, entity_id as id from _am_entity_terms
    where layer = ${layer} and ${oneOf(storage, 'term', [...byTerm.keys()])}`.execute(storage.db);
  return new Map(rows.map(({ term, id }) => [byTerm.get(term) ?? '', id]));
}

/** Those of the entities that had relationships, and have no current one. */
export async function formerIds(storage: Storage, entityIds: string[]): Promise<Set<string>> {
  if (entityIds.length === 0) return new Set();
  const has = (validTo: ReturnType<typeof sql>): ReturnType<typeof sql> => sql`(
    exists (select 1 from _am_relationships where source_id = list.value and valid_to ${validTo}) or
    exists (select 1 from _am_relationships where target_id = list.value and valid_to ${validTo}))`;
  const { rows } = await sql<{ id: string }>`select list.value as id from ${storage.list(entityIds)}
    where ${has(sql`> ''`)} and not ${has(sql`= ''`)}`.execute(storage.db);
  return new Set(rows.map(({ id }) => id));
}
