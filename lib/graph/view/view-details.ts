import { distinct, groupBy } from '../../common/collections';
import { oneOf } from '../../storage/one-of';
import type { Storage } from '../../storage/storage';
import type { Db } from '../../storage/tables';
import { type Claim, layerIdOf, originOf, PROPERTY_ASPECTS, typeOf, valuesOf } from '../model/records';
import { toClaim, toEntity, toRelationship } from '../store/rows';
import type { GraphRef } from '../model/types';
import { entitySummaries, relationshipSummaries } from './view-graph';
import type { Connection, EntityDetail, RelationshipDetail, SourceDetail } from './view-types';

const CONNECTIONS_PER_PAGE = 20;
const SHOWN_SOURCES = 10;

type State = SourceDetail['states'][number];

function stateOf({ aspect }: Claim): State {
  if (PROPERTY_ASPECTS.includes(aspect)) return 'property';
  if (aspect === 'name' || aspect === 'qualifier') return 'alias';
  return aspect === 'note' ? 'existence' : aspect === 'withdrawal' ? 'ending' : (aspect as State);
}

/** The messages are left for the caller, who knows where the events are. */
async function sourcesOf(db: Db, subjectId: string): Promise<SourceDetail[]> {
  const about = db.selectFrom('_am_claims').where('subject_id', '=', subjectId);
  const latest = about
    .select('origin')
    .groupBy('origin')
    .orderBy((eb) => eb.fn.max('time'), 'desc')
    .limit(SHOWN_SOURCES);
  const claims = (await about.selectAll().where('origin', 'in', latest).orderBy('time', 'desc').execute()).map(toClaim);
  return [...groupBy(claims, ({ source }) => originOf(source)).values()].flatMap(([first, ...others]) =>
    first ? [{ ...first.source, states: distinct([first, ...others].map(stateOf)), message: null }] : [],
  );
}

export async function entityDetail(
  storage: Storage,
  { graph, id, ended, page }: { graph: GraphRef; id: string; ended: boolean; page: number },
): Promise<EntityDetail | null> {
  const { db } = storage;
  const layer = layerIdOf(graph);
  const row = await db.selectFrom('_am_entities').selectAll().where('id', '=', id).executeTakeFirst();
  if (row?.layer !== layer) return null;

  async function connections(end: 'source_id' | 'target_id', far: 'sourceId' | 'targetId'): Promise<Connection[]> {
    const found = await relationshipSummaries(db, ended)
      .where(end, '=', id)
      .orderBy('valid_to')
      .orderBy('type')
      .orderBy('id')
      .limit(CONNECTIONS_PER_PAGE + 1)
      .offset(page * CONNECTIONS_PER_PAGE)
      .execute();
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
  const entity = toEntity(row);
  return {
    id,
    name: entity.name,
    type: typeOf(entity),
    connections: row.connections,
    aliases: entity.aliases,
    properties: valuesOf(entity.properties),
    outgoing: outgoing.slice(0, CONNECTIONS_PER_PAGE),
    incoming: incoming.slice(0, CONNECTIONS_PER_PAGE),
    more: Math.max(outgoing.length, incoming.length) > CONNECTIONS_PER_PAGE,
    sources: await sourcesOf(db, id),
  };
}

export async function relationshipDetail(
  { db }: Storage,
  { graph, id }: { graph: GraphRef; id: string },
): Promise<RelationshipDetail | null> {
  const layer = layerIdOf(graph);
  const row = await db.selectFrom('_am_relationships').selectAll().where('id', '=', id).executeTakeFirst();
  if (row?.layer !== layer) return null;
  const { sourceId, targetId, type, validFrom, validTo, properties } = toRelationship(row);
  const ends = await entitySummaries(db, layer).where('id', 'in', [sourceId, targetId]).execute();
  const [source, target] = [sourceId, targetId].map((endId) => ends.find((end) => end.id === endId));
  if (!source || !target) return null;
  const summary = { id, sourceId, targetId, type, validFrom, validTo };
  return { ...summary, source, target, properties: valuesOf(properties), sources: await sourcesOf(db, id) };
}
