import { sql } from 'kysely';
import { AGENT_WIDE } from '../../memory/audience';
import { anyColumnContains } from '../../storage/contains-text';
import type { LayerRow } from '../../storage/graph-tables';
import { oneOf } from '../../storage/one-of';
import type { Storage } from '../../storage/storage';
import type { Db } from '../../storage/tables';
import { layerIdOf } from '../model/records';
import type { GraphCounts, GraphRef } from '../model/types';
import type { LayerList } from '../view/view-types';

const LISTED_LAYERS = 50;
const ROWS_PER_STEP = 1_000;
/** Each has a row for every word. */
const NOTES_PER_STEP = 100;

export function graphOf(row: LayerRow): GraphRef {
  return { agentId: row.agent_id, layer: { userId: row.user_id, sessionId: row.session_id } };
}

async function countEntities(db: Db, layer: string): Promise<number> {
  const counted = db.selectFrom('_am_entities').select((eb) => eb.fn.countAll<number>().as('count'));
  return (await counted.where('layer', '=', layer).executeTakeFirstOrThrow()).count;
}

export async function listLayers(
  storage: Storage,
  { agentId, search, page = 0 }: { agentId: string; search: string; page?: number },
): Promise<LayerList> {
  const { db } = storage;
  const agentWide = layerIdOf({ agentId, layer: AGENT_WIDE });
  const rows = await db
    .selectFrom('_am_layers')
    .select(['user_id as userId', 'session_id as sessionId'])
    .select(sql<number>`(select count(*) from _am_entities where layer = _am_layers.id)`.as('entities'))
    .where('agent_id', '=', agentId)
    .where('id', '!=', agentWide)
    .where(anyColumnContains(['user_id', 'session_id'], search))
    .orderBy(sql`coalesce(user_id, '')`)
    .orderBy(sql`coalesce(session_id, '')`)
    .limit(LISTED_LAYERS + 1)
    .offset(page * LISTED_LAYERS)
    .execute();
  return {
    layers: [{ ...AGENT_WIDE, entities: await countEntities(db, agentWide) }, ...rows.slice(0, LISTED_LAYERS)],
    more: rows.length > LISTED_LAYERS,
  };
}

/** A layer's row names its user and session, so it goes with the layer's last claim. Call it under the layer's lock. */
export async function dropLayerIfEmpty(tx: Db, layer: string): Promise<void> {
  await sql`delete from _am_layers where id = ${layer}
    and not exists (select 1 from _am_claims where layer = ${layer})`.execute(tx);
}

/** Relationships go before their entities and claims go last, so that an interrupted run leaves a sound graph. */
async function deleteSome(storage: Storage, tx: Db, layer: string): Promise<Partial<GraphCounts> | null> {
  async function take(table: '_am_relationships' | '_am_entities' | '_am_notes'): Promise<string[]> {
    const limit = table === '_am_notes' ? NOTES_PER_STEP : ROWS_PER_STEP;
    const some = tx.selectFrom(table).select('id').where('layer', '=', layer).limit(limit);
    return (await tx.deleteFrom(table).where('id', 'in', some).returning('id').execute()).map(({ id }) => id);
  }
  const relationships = await take('_am_relationships');
  if (relationships.length > 0) return { relationships: relationships.length };
  const [entities, notes] = [await take('_am_entities'), await take('_am_notes')];
  await tx
    .deleteFrom('_am_entity_terms')
    .where(oneOf(storage, 'entity_id', entities))
    .execute();
  await tx
    .deleteFrom('_am_note_terms')
    .where(oneOf(storage, 'note_id', notes))
    .execute();
  if (entities.length + notes.length > 0) return { entities: entities.length, notes: notes.length };
  const key = sql`subject_id, origin, aspect, slot`;
  const { numAffectedRows } = await sql`delete from _am_claims
    where (${key}) in (select ${key} from _am_claims where layer = ${layer} limit ${ROWS_PER_STEP})`.execute(tx);
  if (numAffectedRows) return {};
  await dropLayerIfEmpty(tx, layer);
  return null;
}

export async function deleteLayer(storage: Storage, graph: GraphRef): Promise<GraphCounts> {
  const layer = layerIdOf(graph);
  const total = { entities: 0, relationships: 0, notes: 0 };
  for (;;) {
    const step = await storage.transaction(async (tx) => {
      await storage.lock(tx, layer);
      return deleteSome(storage, tx, layer);
    });
    if (!step) break;
    for (const list of ['entities', 'relationships', 'notes'] as const) total[list] += step[list] ?? 0;
    await storage.breathe();
  }
  storage.announce({ agentId: graph.agentId, topic: 'graph' });
  return total;
}
