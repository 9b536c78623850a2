import { sql } from 'kysely';
import { batchesOf } from '../../common/batches';
import { oneOf } from '../../storage/one-of';
import type { Storage } from '../../storage/storage';
import { nameTerm, speakerTerm } from '../store/entity-terms';
import { holding } from '../store/holding';
import { inLayers } from '../store/term-lookup';
import type { GraphQuery } from './graph-query';

/** Every turn waits for a statement to end. */
export const IDS_PER_STEP = 2_000;

const SIDES = { out: [['source_id', 'target_id']], in: [['target_id', 'source_id']] } as const;

/** An entity that was found, how many steps away, and by which relationships. */
export interface Reached {
  depth: number;
  via: string[];
}

/** An entity's id, and that of a relationship which leads there. */
type Step = [id: string, via?: string];

/** The entities at the far end of the query's relationships, whose near end is one of these. */
async function stepFrom(storage: Storage, query: GraphQuery, ids: string[]): Promise<Step[]> {
  const { direction, relation, at } = query;
  const sides = (direction === 'both' ? [...SIDES.out, ...SIDES.in] : SIDES[direction]).map(
    ([near, far]) => sql`select ${sql.ref(far)} as far, id from _am_relationships
      where ${oneOf(storage, near, ids)} and ${holding(at)} and ${relation === undefined ? sql`true` : sql`type = ${relation}`}`,
  );
  // Near a hub there are thousands, and one text is read much faster than as many rows.
  const { rows } = await sql<{ steps: string | null }>`select string_agg(far || ' ' || id, ',') as steps
    from (${sql.join(sides, sql` union all `)}) as sides`.execute(storage.db);
  return rows[0]?.steps?.split(',').map((step) => step.split(' ') as Step) ?? [];
}

/** Returns whether the entity is new. Only its shortest ways are kept. */
function reach(reached: Map<string, Reached>, depth: number, [id, via]: Step): boolean {
  const known = reached.get(id);
  if (!known) reached.set(id, { depth, via: via ? [via] : [] });
  else if (via && known.depth === depth) known.via.push(via);
  return !known;
}

export async function idsUnder(storage: Storage, layerIds: string[], terms: string[]): Promise<string[]> {
  const filed = storage.db.selectFrom('_am_entity_terms').select('entity_id as id');
  return (
    await filed
      .where(oneOf(storage, 'term', terms))
      .where(inLayers(layerIds))
      .execute()
  ).map(({ id }) => id);
}

/** What other layers know under the same name, or as the same user. A way may go on from there. */
export async function twinsOf(storage: Storage, layerIds: string[], ids: string[]): Promise<string[]> {
  if (layerIds.length < 2) return [];
  const twins: string[][] = [];
  for (const batch of batchesOf(ids, Math.ceil((2 * IDS_PER_STEP) / layerIds.length))) {
    const rows = await storage.db
      .selectFrom('_am_entities')
      .select(['name', 'speaker_id'])
      .where(oneOf(storage, 'id', batch))
      .execute();
    const terms = rows.map((row) => (row.speaker_id === null ? nameTerm(row.name) : speakerTerm(row.speaker_id)));
    const users = new Set(rows.map((row) => row.speaker_id));
    const found = storage.db.selectFrom('_am_entities').select(['id', 'speaker_id']);
    const alike = await found.where(oneOf(storage, 'id', await idsUnder(storage, layerIds, terms))).execute();
    // A namesake of a user is not that user.
    twins.push(alike.filter((row) => users.has(row.speaker_id)).map(({ id }) => id));
    await storage.breathe();
  }
  return twins.flat();
}

/** All that lies within the query's depth of the starts, without those. */
export async function walk(
  storage: Storage,
  layerIds: string[],
  starts: string[],
  query: GraphQuery,
): Promise<Map<string, Reached>> {
  const reached = new Map<string, Reached>(starts.map((id) => [id, { depth: 0, via: [] }]));
  for (let depth = 1, frontier = starts; depth <= query.depth && frontier.length > 0; depth++) {
    const next: string[] = [];
    const take = (step: Step): void => {
      if (reach(reached, depth, step)) next.push(step[0]);
    };
    for (const batch of batchesOf(frontier, IDS_PER_STEP)) {
      (await stepFrom(storage, query, batch)).forEach(take);
      await storage.breathe();
    }
    for (const id of await twinsOf(storage, layerIds, next)) take([id]);
    frontier = next;
  }
  for (const id of starts) reached.delete(id);
  return reached;
}

/** With no entity to start from: the far ends of the query's relation, or with none every entity. */
export async function everywhere(
  storage: Storage,
  layerIds: string[],
  query: GraphQuery,
): Promise<Map<string, Reached>> {
  const reached = new Map<string, Reached>();
  for (const layer of layerIds) {
    const inLayer = storage.db.selectFrom('_am_entities').select('id').where('layer', '=', layer);
    for (let after: string | undefined = ''; after !== undefined; await storage.breathe()) {
      const page: { id: string }[] = await inLayer.where('id', '>', after).orderBy('id').limit(IDS_PER_STEP).execute();
      const ids = page.map(({ id }) => id);
      const steps = query.relation ? await stepFrom(storage, query, ids) : ids.map((id): Step => [id]);
      for (const step of steps) reach(reached, 1, step);
      after = ids[IDS_PER_STEP - 1];
    }
  }
  return reached;
}
