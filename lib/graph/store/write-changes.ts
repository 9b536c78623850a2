import { sql } from 'kysely';
import { batchesOf } from '../../common/batches';
import { distinct } from '../../common/collections';
import { oneOf } from '../../storage/one-of';
import type { Storage } from '../../storage/storage';
import type { Db } from '../../storage/tables';
import { termsOfEntity } from './entity-terms';
import { dropLayerIfEmpty } from './layers';
import { type Claim, type Entity, layerIdOf, originOf, type Relationship, slotOf } from '../model/records';
import { claimRow, entityRow, relationshipRow } from './rows';
import type { Change } from '../merge/tracked';
import type { GraphRef } from '../model/types';

const ROWS_PER_STATEMENT = 500;

export interface GraphChanges {
  entities: Change<Entity>[];
  relationships: Change<Relationship>[];
  claims: Change<Claim>[];
}

function sideOf<Item>(changes: Change<Item>[], side: keyof Change<Item>): Item[] {
  return changes.map((change) => change[side]).filter((item) => item !== null);
}

function idsOf(items: { id: string }[]): string[] {
  return items.map(({ id }) => id);
}

function isRenamed({ before, after }: Change<Entity>): boolean {
  const names = (entity: Entity | null): string => JSON.stringify([entity?.name, entity?.aliases, entity?.speakerId]);
  return names(before) !== names(after);
}

async function writeEntities(storage: Storage, tx: Db, layer: string, changes: Change<Entity>[]): Promise<void> {
  for (const batch of batchesOf(changes, ROWS_PER_STATEMENT)) {
    const [old, rows] = [sideOf(batch, 'before'), sideOf(batch, 'after').map((entity) => entityRow(layer, entity))];
    if (old.length > 0)
      await tx
        .deleteFrom('_am_entities')
        .where(oneOf(storage, 'id', idsOf(old)))
        .execute();
    if (rows.length > 0) await tx.insertInto('_am_entities').values(rows).execute();
  }
  const renamed = changes.filter(isRenamed);
  for (const ids of batchesOf(idsOf(sideOf(renamed, 'before')), ROWS_PER_STATEMENT)) {
    await tx
      .deleteFrom('_am_entity_terms')
      .where(oneOf(storage, 'entity_id', ids))
      .execute();
  }
  const terms = sideOf(renamed, 'after').flatMap((entity) =>
    termsOfEntity(entity).map((term) => ({ layer, term, entity_id: entity.id })),
  );
  for (const rows of batchesOf(terms, ROWS_PER_STATEMENT))
    await tx.insertInto('_am_entity_terms').values(rows).execute();
}

async function writeRelationships(
  storage: Storage,
  tx: Db,
  layer: string,
  changes: Change<Relationship>[],
): Promise<void> {
  for (const batch of batchesOf(changes, ROWS_PER_STATEMENT)) {
    const [old, rows] = [sideOf(batch, 'before'), sideOf(batch, 'after').map((item) => relationshipRow(layer, item))];
    if (old.length > 0)
      await tx
        .deleteFrom('_am_relationships')
        .where(oneOf(storage, 'id', idsOf(old)))
        .execute();
    if (rows.length > 0) await tx.insertInto('_am_relationships').values(rows).execute();
  }
}

async function writeClaims(tx: Db, layer: string, changes: Change<Claim>[]): Promise<void> {
  for (const claim of sideOf(changes, 'before')) {
    const key = {
      subject_id: claim.subjectId,
      origin: originOf(claim.source),
      aspect: claim.aspect,
      slot: slotOf(claim),
    };
    await tx
      .deleteFrom('_am_claims')
      .where((eb) => eb.and(key))
      .execute();
  }
  for (const batch of batchesOf(sideOf(changes, 'after'), ROWS_PER_STATEMENT)) {
    await tx
      .insertInto('_am_claims')
      .values(batch.map((claim) => claimRow(layer, claim)))
      .execute();
  }
}

async function countConnections(storage: Storage, tx: Db, { entities, relationships }: GraphChanges): Promise<void> {
  const touched = [...sideOf(relationships, 'before'), ...sideOf(relationships, 'after')];
  const ids = distinct([...idsOf(sideOf(entities, 'after')), ...touched.flatMap((r) => [r.sourceId, r.targetId])]);
  const connections = sql<number>`
    (select count(*) from _am_relationships where source_id = _am_entities.id and valid_to = '') +
    (select count(*) from _am_relationships where target_id = _am_entities.id and valid_to = '')`;
  for (const batch of batchesOf(ids, ROWS_PER_STATEMENT)) {
    await tx
      .updateTable('_am_entities')
      .set({ connections })
      .where(oneOf(storage, 'id', batch))
      .execute();
  }
}

/** Call it under the layer's lock. */
export async function writeChanges(storage: Storage, tx: Db, graph: GraphRef, changes: GraphChanges): Promise<void> {
  const layer = layerIdOf(graph);
  if (changes.claims.some(({ after }) => after)) {
    await tx
      .insertInto('_am_layers')
      .values({ id: layer, agent_id: graph.agentId, user_id: graph.layer.userId, session_id: graph.layer.sessionId })
      .onConflict((conflict) => conflict.column('id').doNothing())
      .execute();
  }
  await writeEntities(storage, tx, layer, changes.entities);
  await writeRelationships(storage, tx, layer, changes.relationships);
  await writeClaims(tx, layer, changes.claims);
  await countConnections(storage, tx, changes);
  if (changes.claims.some(({ after }) => !after)) await dropLayerIfEmpty(tx, layer);
  storage.announce({ agentId: graph.agentId, topic: 'graph' });
}
