import { type SelectQueryBuilder, sql } from 'kysely';
import { distinct } from '../../common/collections';
import { foldText } from '../../common/words';
import { containsText } from '../../storage/contains-text';
import { oneOf } from '../../storage/one-of';
import type { Storage } from '../../storage/storage';
import type { Db, Tables } from '../../storage/tables';
import { countEntities } from '../store/layers';
import { layerIdOf } from '../model/records';
import type { GraphRef } from '../model/types';
import type { EntitySummary, GraphView, RelationshipSummary } from './view-types';

/** A layer of up to `whole` entities is shown whole; of a larger one, its `hubs` with a few neighbours each. */
const SHOWN = { whole: 300, hubs: 30, aroundHub: 3, neighbours: 40, relationships: 1_500 };
const SEARCH_RESULTS = 30;

export function entitySummaries(db: Db, layer: string): SelectQueryBuilder<Tables, '_am_entities', EntitySummary> {
  return db.selectFrom('_am_entities').select(['id', 'name', 'type', 'connections']).where('layer', '=', layer);
}

export function relationshipSummaries(
  db: Db,
  ended: boolean,
): SelectQueryBuilder<Tables, '_am_relationships', RelationshipSummary> {
  return db
    .selectFrom('_am_relationships')
    .select(['id', 'source_id as sourceId', 'target_id as targetId', 'type', 'valid_from as validFrom'])
    .select(sql<string | null>`nullif(valid_to, '')`.as('validTo'))
    .$if(!ended, (query) => query.where('valid_to', '=', ''));
}

async function neighbourIds(db: Db, id: string, ended: boolean): Promise<string[]> {
  const current = ended ? sql`true` : sql`valid_to = ''`;
  const { rows } = await sql<{ id: string }>`select id from _am_entities where id in (
      select target_id from _am_relationships where source_id = ${id} and ${current} union
      select source_id from _am_relationships where target_id = ${id} and ${current})
    order by connections desc, id limit ${SHOWN.neighbours}`.execute(db);
  return rows.map((row) => row.id);
}

/** Hubs are seldom related to each other: shown alone, they would be loose dots. */
async function companyOf(db: Db, hubs: Set<string>): Promise<Set<string>> {
  const company = new Set<string>();
  for (const hub of hubs) {
    const unseen = (await neighbourIds(db, hub, false)).filter((id) => !hubs.has(id) && !company.has(id));
    for (const id of unseen.slice(0, SHOWN.aroundHub)) company.add(id);
  }
  return company;
}

async function countRelationships(db: Db, layer: string, ended: boolean): Promise<number> {
  const all = db.selectFrom('_am_relationships').select((eb) => eb.fn.countAll<number>().as('count'));
  const counted = all.where('layer', '=', layer).$if(!ended, (query) => query.where('valid_to', '=', ''));
  return (await counted.executeTakeFirstOrThrow()).count;
}

/** `around` adds those entities and their best-connected neighbours. */
export async function viewGraph(
  storage: Storage,
  { graph, ended, around }: { graph: GraphRef; ended: boolean; around: string[] },
): Promise<GraphView> {
  const { db } = storage;
  const layer = layerIdOf(graph);
  const totals = {
    entities: await countEntities(db, layer),
    relationships: await countRelationships(db, layer, ended),
  };
  const isWhole = totals.entities <= SHOWN.whole;
  const best = await entitySummaries(db, layer)
    .orderBy('connections', 'desc')
    .orderBy('id', 'desc')
    .limit(isWhole ? SHOWN.whole : SHOWN.hubs)
    .execute();
  const shown = new Set(best.map(({ id }) => id));
  const wanted = [...around, ...(isWhole ? [] : await companyOf(db, shown))];
  for (const id of around) wanted.push(...(await neighbourIds(db, id, ended)));
  const missing = distinct(wanted).filter((id) => !shown.has(id));
  const entities = [
    ...best,
    ...(await entitySummaries(db, layer)
      .where(oneOf(storage, 'id', missing))
      .execute()),
  ];
  for (const { id } of entities) shown.add(id);

  const outgoing = await relationshipSummaries(db, ended)
    .where(oneOf(storage, 'source_id', [...shown]))
    .orderBy('id', 'desc')
    .execute();
  const asked = ({ sourceId, targetId }: RelationshipSummary): number =>
    Number(around.includes(sourceId) || around.includes(targetId));
  const between = outgoing.filter(({ targetId }) => shown.has(targetId)).sort((a, b) => asked(b) - asked(a));
  return { entities, relationships: between.slice(0, SHOWN.relationships), totals };
}

/** By name or alias, ignoring case and accents: an exact name first, then those that start so, then the best connected. */
export function searchEntities(
  { db }: Storage,
  { graph, text }: { graph: GraphRef; text: string },
): Promise<EntitySummary[]> {
  const folded = foldText(text).replace(/\s+/g, ' ').trim();
  const lines = sql`${'\n'} || search || ${'\n'}`;
  return entitySummaries(db, layerIdOf(graph))
    .where((eb) => eb.and(folded.split(' ').map((word) => containsText(sql.ref('search'), word))))
    .$if(folded !== '', (query) =>
      query.orderBy(containsText(lines, `\n${folded}\n`), 'desc').orderBy(containsText(lines, `\n${folded}`), 'desc'),
    )
    .orderBy('connections', 'desc')
    .orderBy('id')
    .limit(SEARCH_RESULTS)
    .execute();
}
