import type { JsonObject } from '../../common/json';
import type { Storage } from '../../storage/storage';
import { layerIdOf, type Property, typeOf, valuesOf } from '../model/records';
import { toEntity } from '../store/rows';
import type { GraphRef } from '../model/types';

const PAGE = 1_000;

export interface ListedEntity {
  id: string;
  name: string;
  type: string;
  aliases: string[];
  properties: JsonObject;
}

export interface ListedRelationship {
  id: string;
  source: string;
  type: string;
  target: string;
  properties: JsonObject;
  validFrom: string;
  validTo: string | null;
}

/** `after` is the last id of the page before. An empty page is the end. */
export interface GraphPage {
  graph: GraphRef;
  after: string;
}

export async function readEntityPage({ db }: Storage, { graph, after }: GraphPage): Promise<ListedEntity[]> {
  const ofLayer = db.selectFrom('_am_entities').selectAll().where('layer', '=', layerIdOf(graph));
  const rows = await ofLayer.where('id', '>', after).orderBy('id').limit(PAGE).execute();
  return rows.map(toEntity).map((entity) => {
    const { id, name, aliases, properties } = entity;
    return { id, name, type: typeOf(entity), aliases, properties: valuesOf(properties) };
  });
}

export async function readRelationshipPage(
  { db }: Storage,
  { graph, after, history }: GraphPage & { history: boolean },
): Promise<ListedRelationship[]> {
  const rows = await db
    .selectFrom('_am_relationships as r')
    .innerJoin('_am_entities as s', 's.id', 'r.source_id')
    .innerJoin('_am_entities as t', 't.id', 'r.target_id')
    .select(['r.id', 's.name as source', 'r.type', 't.name as target', 'r.properties'])
    .select(['r.valid_from as validFrom', 'r.valid_to as validTo'])
    .where('r.layer', '=', layerIdOf(graph))
    .where('r.id', '>', after)
    .$if(!history, (query) => query.where((eb) => eb(eb.fn('length', ['r.valid_to']), '=', 0)))
    .orderBy('r.id')
    .limit(PAGE)
    .execute();
  return rows.map((row) => ({
    ...row,
    properties: valuesOf(JSON.parse(row.properties) as Property[]),
    validTo: row.validTo || null,
  }));
}
