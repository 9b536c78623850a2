import { type SelectQueryBuilder, sql } from 'kysely';
import { distinct } from '../../common/collections';
import { headOf } from '../../common/text';
import { foldText } from '../../common/words';
import { containsText } from '../../storage/contains-text';
import type { RelationshipRow } from '../../storage/graph-tables';
import { oneOf } from '../../storage/one-of';
import type { Storage } from '../../storage/storage';
import type { Db, Tables } from '../../storage/tables';
import { lastErasure } from '../edit/undo';
import { layerIdOf, valuesOf, valueText } from '../model/records';
import { now, periodOf, statusAt } from '../model/validity';
import { endOf } from '../model/when';
import { holding, type Moment } from '../store/holding';
import { type EntityColumns, toEntity, toRelationship } from '../store/rows';
import type { GraphRef } from '../model/types';
import type { EntityMatches, EntitySummary, GraphView, RelationshipSummary } from './view-types';

/** A layer of up to `whole` entities is shown whole; of a larger one, its `hubs` with a few neighbours each. */
const SHOWN = { whole: 300, hubs: 30, aroundHub: 3, neighbours: 40, relationships: 1_500 };
const SEARCH_RESULTS = 30;
const MATCH_CHARS = 120;

export function entitySummaries(db: Db, layer: string): SelectQueryBuilder<Tables, '_am_entities', EntitySummary> {
  return db.selectFrom('_am_entities').select(['id', 'name', 'type', 'connections']).where('layer', '=', layer);
}

export function relationshipsAt(
  db: Db,
  moment: Moment,
): SelectQueryBuilder<Tables, '_am_relationships', RelationshipRow> {
  return db.selectFrom('_am_relationships').selectAll().where(holding(moment));
}

export function relationshipSummary(row: RelationshipRow): RelationshipSummary {
  const relationship = toRelationship(row);
  const { id, sourceId, targetId, type, key, dates } = relationship;
  const inTime = { ...periodOf(relationship), hasStart: dates.from !== null, status: statusAt(relationship, now()) };
  return { id, sourceId, targetId, type, ...(key && { key }), ...inTime };
}

/** On a date, those that had been mentioned by then, or had a relationship then. */
function entitiesAt(db: Db, layer: string, moment: Moment): SelectQueryBuilder<Tables, '_am_entities', EntitySummary> {
  const all = entitySummaries(db, layer);
  if (moment === 'now' || moment === 'any') return all;
  return all.where(sql<boolean>`(
    exists (select 1 from _am_claims where subject_id = _am_entities.id and time < ${endOf(moment)}) or
    exists (select 1 from _am_relationships where source_id = _am_entities.id and ${holding(moment)}) or
    exists (select 1 from _am_relationships where target_id = _am_entities.id and ${holding(moment)}))`);
}

/** The best connected first. */
async function neighboursOf(
  db: Db,
  id: string,
  moment: Moment,
  limit: number,
): Promise<{ ids: string[]; more: number }> {
  const { rows } = await sql<{
    id: string;
    total: number;
  }>`select id, count(*) over () as total from _am_entities where id in (
      select target_id from _am_relationships where source_id = ${id} and ${holding(moment)} union
      select source_id from _am_relationships where target_id = ${id} and ${holding(moment)})
    order by connections desc, id limit ${limit}`.execute(db);
  return { ids: rows.map((row) => row.id), more: (rows[0]?.total ?? 0) - rows.length };
}

/** Hubs are seldom related to each other: shown alone, they would be loose dots. */
async function companyOf(db: Db, hubs: Set<string>, moment: Moment): Promise<Set<string>> {
  const company = new Set<string>();
  for (const hub of hubs) {
    const unseen = (await neighboursOf(db, hub, moment, SHOWN.neighbours)).ids.filter(
      (id) => !hubs.has(id) && !company.has(id),
    );
    for (const id of unseen.slice(0, SHOWN.aroundHub)) company.add(id);
  }
  return company;
}

async function countRelationships(db: Db, layer: string, moment: Moment): Promise<number> {
  const all = db.selectFrom('_am_relationships').select((eb) => eb.fn.countAll<number>().as('count'));
  const counted = all.where('layer', '=', layer).where(holding(moment));
  return (await counted.executeTakeFirstOrThrow()).count;
}

/** `around` adds those entities, each with that many pages of its best-connected neighbours. */
export async function viewGraph(
  storage: Storage,
  { graph, moment, around: pages }: { graph: GraphRef; moment: Moment; around: { id: string; pages: number }[] },
): Promise<GraphView> {
  const { db } = storage;
  const [layer, around] = [layerIdOf(graph), pages.map(({ id }) => id)];
  const present = entitiesAt(db, layer, moment);
  const counted = present.clearSelect().select((eb) => eb.fn.countAll<number>().as('count'));
  const totals = {
    entities: (await counted.executeTakeFirstOrThrow()).count,
    relationships: await countRelationships(db, layer, moment),
  };
  const isWhole = totals.entities <= SHOWN.whole;
  const best = await present
    .orderBy('connections', 'desc')
    .orderBy('id', 'desc')
    .limit(isWhole ? SHOWN.whole : SHOWN.hubs)
    .execute();
  const shown = new Set(best.map(({ id }) => id));
  const wanted = isWhole ? [] : [...(await companyOf(db, shown, moment))];
  const moreNeighbours: GraphView['moreNeighbours'] = {};
  const known = await present.where(oneOf(storage, 'id', around)).execute();
  for (const { id, pages: count } of pages.filter((asked) => known.some((entity) => entity.id === asked.id))) {
    const { ids, more } = await neighboursOf(db, id, moment, count * SHOWN.neighbours);
    wanted.push(id, ...ids);
    moreNeighbours[id] = more;
  }
  const missing = distinct(wanted).filter((id) => !shown.has(id));
  const entities = [
    ...best,
    ...(await entitySummaries(db, layer)
      .where(oneOf(storage, 'id', missing))
      .execute()),
  ];
  for (const { id } of entities) shown.add(id);

  const outgoing = await relationshipsAt(db, moment)
    .where(oneOf(storage, 'source_id', [...shown]))
    .orderBy('id', 'desc')
    .execute();
  const asked = ({ sourceId, targetId }: RelationshipSummary): number =>
    Number(around.includes(sourceId) || around.includes(targetId));
  const between = outgoing
    .filter((row) => shown.has(row.target_id))
    .map(relationshipSummary)
    .sort((a, b) => asked(b) - asked(a));
  return {
    entities,
    relationships: between.slice(0, Math.max(SHOWN.relationships, between.filter(asked).length)),
    totals,
    moreNeighbours,
    erasure: await lastErasure(db),
  };
}

/** The property that holds a word which none of the entity's names has. */
function matchIn(row: EntityColumns, words: string[]): { match?: string } {
  const { name, aliases, properties } = toEntity(row);
  const inValues = words.filter((word) => !foldText([name, ...aliases].join('\n')).includes(word));
  const found = Object.entries(valuesOf(properties)).find(([, value]) =>
    inValues.some((word) => foldText(valueText(value)).includes(word)),
  );
  return found ? { match: headOf(`${found[0]}: ${valueText(found[1])}`, MATCH_CHARS) } : {};
}

/** By name, alias or value, ignoring case and accents: an exact name first, then those that start so, then the best connected. */
export async function searchEntities(
  { db }: Storage,
  { graph, text, page }: { graph: GraphRef; text: string; page: number },
): Promise<EntityMatches> {
  const folded = foldText(text).replace(/\s+/g, ' ').trim();
  const words = folded.split(' ');
  const lines = sql`${'\n'} || search || ${'\n'}`;
  const found = db
    .selectFrom('_am_entities')
    .where('layer', '=', layerIdOf(graph))
    .where((eb) => eb.and(words.map((word) => containsText(sql.ref('search'), word))));
  const rows = await found
    .selectAll()
    .$if(folded !== '', (query) =>
      query.orderBy(containsText(lines, `\n${folded}\n`), 'desc').orderBy(containsText(lines, `\n${folded}`), 'desc'),
    )
    .orderBy('connections', 'desc')
    .orderBy('id')
    .limit(SEARCH_RESULTS)
    .offset(page * SEARCH_RESULTS)
    .execute();
  const counted = found.select((eb) => eb.fn.countAll<number>().as('total'));
  const { total } =
    page === 0 && rows.length < SEARCH_RESULTS ? { total: rows.length } : await counted.executeTakeFirstOrThrow();
  const entities = rows.map((row) => ({
    id: row.id,
    name: row.name,
    type: row.type,
    connections: row.connections,
    ...matchIn(row, words),
  }));
  return { entities, total };
}
