import type { Engine } from '../../engine';
import type { Db } from '../../tables';
import { clustered, createIndex, tableWith } from './builders';

async function createEntities(engine: Engine, tx: Db): Promise<void> {
  await tableWith(engine, tx, '_am_entities', {
    id: 'text',
    layer: 'text',
    name: 'text',
    type: 'text',
    speaker_id: 'text?',
    stated_at: 'text',
    connections: 'integer',
    search: 'text',
    state: 'text',
  })
    .addPrimaryKeyConstraint('_am_entities_key', ['id'])
    .execute();
  await createIndex(tx, '_am_entities_recent', '_am_entities', ['layer', 'stated_at', 'id']);
  await createIndex(tx, '_am_entities_layer', '_am_entities', ['layer', 'id']);
  await createIndex(tx, '_am_entities_connected', '_am_entities', ['layer', 'connections', 'id']);
  const terms = tableWith(engine, tx, '_am_entity_terms', { layer: 'text', term: 'text', entity_id: 'text' });
  await clustered(
    engine,
    terms.addPrimaryKeyConstraint('_am_entity_terms_key', ['layer', 'term', 'entity_id']),
  ).execute();
  await createIndex(tx, '_am_entity_terms_entity', '_am_entity_terms', ['entity_id']);
}

async function createRelationships(engine: Engine, tx: Db): Promise<void> {
  await tableWith(engine, tx, '_am_relationships', {
    id: 'text',
    layer: 'text',
    source_id: 'text',
    type: 'text',
    target_id: 'text',
    valid_from: 'text',
    valid_to: 'text',
    stated_at: 'text',
    properties: 'text',
  })
    .addPrimaryKeyConstraint('_am_relationships_key', ['id'])
    .execute();
  for (const end of ['source', 'target']) {
    const columns = [`${end}_id`, 'valid_to', 'type', 'stated_at', 'id'];
    await createIndex(tx, `_am_relationships_${end}`, '_am_relationships', columns);
    // Without it, finding a hub's newest links would sort them all.
    await createIndex(
      tx,
      `_am_relationships_newest_${end}`,
      '_am_relationships',
      columns.filter((column) => column !== 'type'),
    );
  }
  await createIndex(tx, '_am_relationships_layer', '_am_relationships', ['layer', 'id']);
  await createIndex(tx, '_am_relationships_recent', '_am_relationships', ['layer', 'valid_to', 'stated_at', 'id']);
}

async function createClaims(engine: Engine, tx: Db): Promise<void> {
  await tableWith(engine, tx, '_am_claims', {
    subject_id: 'text',
    origin: 'text',
    aspect: 'text',
    slot: 'text',
    layer: 'text',
    agent_id: 'text',
    run_id: 'text?',
    session_id: 'text?',
    user_id: 'text?',
    time: 'text',
    name: 'text',
    value: 'text',
  })
    .addPrimaryKeyConstraint('_am_claims_key', ['subject_id', 'origin', 'aspect', 'slot'])
    .execute();
  await createIndex(tx, '_am_claims_layer', '_am_claims', ['layer']);
  await createIndex(tx, '_am_claims_user', '_am_claims', ['user_id', 'layer']);
  await createIndex(tx, '_am_claims_session', '_am_claims', ['session_id', 'layer']);
}

export async function createGraphTables(engine: Engine, tx: Db): Promise<void> {
  await tableWith(engine, tx, '_am_layers', { id: 'text', agent_id: 'text', user_id: 'text?', session_id: 'text?' })
    .addPrimaryKeyConstraint('_am_layers_key', ['id'])
    .execute();
  await createIndex(tx, '_am_layers_agent', '_am_layers', ['agent_id', 'user_id', 'session_id']);
  await createEntities(engine, tx);
  await createRelationships(engine, tx);
  await createClaims(engine, tx);
}
