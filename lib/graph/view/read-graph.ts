import { sql } from 'kysely';
import type { JsonObject } from '../../common/json';
import type { Storage } from '../../storage/storage';
import { holderKey, type Wisher } from '../model/notes';
import { type Entity, layerIdOf, type Note, type Relationship, typeOf, valuesOf } from '../model/records';
import type { GraphRef, When } from '../model/types';
import { periodOf } from '../model/validity';
import { holding } from '../store/holding';
import { toEntity, toNote, toRelationship } from '../store/rows';

const PAGE = 1_000;

export type ListedEntity = {
  id: string;
  /** With its qualifier, as in "Kim (neighbour)". */
  name: string;
  qualifier?: string;
  type: string;
  aliases: string[];
  properties: JsonObject;
};

export type ListedRelationship = {
  id: string;
  source: string;
  type: string;
  target: string;
  key?: string;
  properties: JsonObject;
  /** As it was given, else the time of the first mention. */
  validFrom: When;
  validTo: When | null;
};

/** A wish also says whose it is. */
export type ListedNote = Pick<Note, 'id' | 'kind' | 'text' | 'time' | 'about' | 'statedAt'> & Partial<Wisher>;

/** `after` is the last id of the page before. An empty page is the end. */
export interface GraphPage {
  graph: GraphRef;
  after: string;
}

export function listedEntity(entity: Entity): ListedEntity {
  const { id, name, qualifier, aliases, properties } = entity;
  return { id, name, ...(qualifier && { qualifier }), type: typeOf(entity), aliases, properties: valuesOf(properties) };
}

export function listedRelationship(relationship: Relationship, source: string, target: string): ListedRelationship {
  const { id, type, key, properties } = relationship;
  return { id, source, type, target, ...(key && { key }), properties: valuesOf(properties), ...periodOf(relationship) };
}

export function listedNote({ id, kind, text, time, about, statedAt, wisher }: Note): ListedNote {
  return { id, kind, text, time, about, statedAt, ...wisher };
}

export async function readEntityPage({ db }: Storage, { graph, after }: GraphPage): Promise<ListedEntity[]> {
  const ofLayer = db.selectFrom('_am_entities').selectAll().where('layer', '=', layerIdOf(graph));
  const rows = await ofLayer.where('id', '>', after).orderBy('id').limit(PAGE).execute();
  return rows.map(toEntity).map(listedEntity);
}

export async function readRelationshipPage(
  { db }: Storage,
  { graph, after, history }: GraphPage & { history: boolean },
): Promise<ListedRelationship[]> {
  const rows = await db
    .selectFrom('_am_relationships as r')
    .innerJoin('_am_entities as s', 's.id', 'r.source_id')
    .innerJoin('_am_entities as t', 't.id', 'r.target_id')
    .selectAll('r')
    .select(['s.name as source', 't.name as target'])
    .where('r.layer', '=', layerIdOf(graph))
    .where('r.id', '>', after)
    // As an expression, it cannot lead the database away from the index that is in the order of the pages.
    .where(sql<boolean>`case when ${holding(history ? 'any' : 'now')} then 1 else 0 end = 1`)
    .orderBy('r.id')
    .limit(PAGE)
    .execute();
  return rows.map((row) => listedRelationship(toRelationship(row), row.source, row.target));
}

/** The events, and the standing wishes: with an `asker` only theirs. */
export async function readNotePage(
  { db }: Storage,
  { graph, after, asker }: GraphPage & { asker: Wisher | null },
): Promise<ListedNote[]> {
  const rows = await db
    .selectFrom('_am_notes')
    .selectAll()
    .where('layer', '=', layerIdOf(graph))
    .where('id', '>', after)
    .where('ended', '<', 1)
    .where((eb) => (asker ? eb.or([eb('kind', '=', 'event'), eb('holder', '=', holderKey(asker))]) : eb.and([])))
    .orderBy('id')
    .limit(PAGE)
    .execute();
  return rows.map(toNote).map(listedNote);
}
