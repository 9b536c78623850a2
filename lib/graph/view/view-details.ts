import { distinct, groupBy } from '../../common/collections';
import { oneOf } from '../../storage/one-of';
import type { Storage } from '../../storage/storage';
import type { Db } from '../../storage/tables';
import { type Claim, layerIdOf, originOf, type Property, PROPERTY_ASPECTS, typeOf, valuesOf } from '../model/records';
import type { Moment } from '../store/holding';
import { toClaim, toEntity, toRelationship } from '../store/rows';
import type { GraphRef } from '../model/types';
import { entitySummaries, relationshipsAt, relationshipSummary } from './view-graph';
import type { Connection, EarlierValues, EntityDetail, RelationshipDetail, Sourced, SourceDetail } from './view-types';

const CONNECTIONS_PER_PAGE = 20;
const SOURCES_PER_PAGE = 10;

export interface DetailRequest {
  graph: GraphRef;
  id: string;
  sourcePage: number;
}

type State = SourceDetail['states'][number];

function stateOf({ aspect }: Claim): State {
  if (PROPERTY_ASPECTS.includes(aspect)) return 'property';
  if (aspect === 'name' || aspect === 'qualifier') return 'alias';
  return aspect === 'note' ? 'existence' : aspect === 'withdrawal' ? 'ending' : (aspect as State);
}

/** The messages are left for the caller, who knows where the events are. */
export async function sourcesOf(db: Db, subjectId: string, page: number): Promise<Sourced> {
  const about = db.selectFrom('_am_claims').where('subject_id', '=', subjectId);
  const latest = await about
    .select('origin')
    .groupBy('origin')
    .orderBy((eb) => eb.fn.max('time'), 'desc')
    .orderBy('origin')
    .limit(SOURCES_PER_PAGE + 1)
    .offset(page * SOURCES_PER_PAGE)
    .execute();
  const origins = latest.slice(0, SOURCES_PER_PAGE).map(({ origin }) => origin);
  if (origins.length === 0) return { sources: [], moreSources: false };
  const claims = (await about.selectAll().where('origin', 'in', origins).orderBy('time', 'desc').execute()).map(
    toClaim,
  );
  const sources = [...groupBy(claims, ({ source }) => originOf(source)).values()].flatMap(([first, ...others]) =>
    first ? [{ ...first.source, states: distinct([first, ...others].map(stateOf)), message: null }] : [],
  );
  return { sources, moreSources: latest.length > SOURCES_PER_PAGE };
}

function earlierOf(properties: Property[]): EarlierValues {
  return Object.fromEntries(properties.flatMap(({ key, earlier }) => (earlier ? [[key, earlier]] : [])));
}

export async function entityDetail(
  storage: Storage,
  { graph, id, moment, page, sourcePage }: DetailRequest & { moment: Moment; page: number },
): Promise<EntityDetail | null> {
  const { db } = storage;
  const layer = layerIdOf(graph);
  const row = await db.selectFrom('_am_entities').selectAll().where('id', '=', id).executeTakeFirst();
  if (row?.layer !== layer) return null;

  async function connections(end: 'source_id' | 'target_id', far: 'sourceId' | 'targetId'): Promise<Connection[]> {
    const rows = await relationshipsAt(db, moment)
      .where(end, '=', id)
      .orderBy('valid_to')
      .orderBy('type')
      .orderBy('id')
      .limit(CONNECTIONS_PER_PAGE + 1)
      .offset(page * CONNECTIONS_PER_PAGE)
      .execute();
    const found = rows.map(relationshipSummary);
    const others = await entitySummaries(db, layer)
      .where(
        oneOf(
          storage,
          'id',
          found.map((link) => link[far]),
        ),
      )
      .execute();
    return found.flatMap((link) =>
      others.filter((other) => other.id === link[far]).map((other) => ({ ...link, other })),
    );
  }

  const [outgoing, incoming] = [await connections('source_id', 'targetId'), await connections('target_id', 'sourceId')];
  const { total } = await relationshipsAt(db, moment)
    .clearSelect()
    .select((eb) => eb.fn.countAll<number>().as('total'))
    .where((eb) => eb.or({ source_id: id, target_id: id }))
    .executeTakeFirstOrThrow();
  const entity = toEntity(row);
  return {
    id,
    name: entity.name,
    type: typeOf(entity),
    connections: row.connections,
    qualifier: entity.qualifier,
    aliases: entity.aliases,
    properties: valuesOf(entity.properties),
    earlier: earlierOf(entity.properties),
    outgoing: outgoing.slice(0, CONNECTIONS_PER_PAGE),
    incoming: incoming.slice(0, CONNECTIONS_PER_PAGE),
    more: Math.max(outgoing.length, incoming.length) > CONNECTIONS_PER_PAGE,
    total,
    ...(await sourcesOf(db, id, sourcePage)),
  };
}

export async function relationshipDetail(
  { db }: Storage,
  { graph, id, sourcePage }: DetailRequest,
): Promise<RelationshipDetail | null> {
  const layer = layerIdOf(graph);
  const row = await db.selectFrom('_am_relationships').selectAll().where('id', '=', id).executeTakeFirst();
  if (row?.layer !== layer) return null;
  const { sourceId, targetId, properties, dates } = toRelationship(row);
  const ends = await entitySummaries(db, layer).where('id', 'in', [sourceId, targetId]).execute();
  const [source, target] = [sourceId, targetId].map((endId) => ends.find((end) => end.id === endId));
  if (!source || !target || dates.wrong) return null;
  return {
    ...relationshipSummary(row),
    source,
    target,
    properties: valuesOf(properties),
    earlier: earlierOf(properties),
    ...(await sourcesOf(db, id, sourcePage)),
  };
}
