import type { Json } from '../../common/json';
import { foldText } from '../../common/words';
import type { ClaimRow, EntityRow, RelationshipRow } from '../../storage/graph-tables';
import { type Claim, type Entity, originOf, type Property, type Relationship, slotOf, typeOf } from '../model/records';

type EntityState = Pick<Entity, 'type' | 'aliases' | 'properties'>;

export function toEntity(row: Pick<EntityRow, 'id' | 'name' | 'speaker_id' | 'stated_at' | 'state'>): Entity {
  const { type, aliases, properties } = JSON.parse(row.state) as EntityState;
  return { id: row.id, name: row.name, speakerId: row.speaker_id, type, aliases, properties, statedAt: row.stated_at };
}

export function entityRow(layer: string, entity: Entity): EntityRow {
  const { id, name, type, aliases, properties } = entity;
  return {
    id,
    layer,
    name,
    type: typeOf(entity),
    speaker_id: entity.speakerId,
    state: JSON.stringify({ type, aliases, properties }),
    stated_at: entity.statedAt,
    search: foldText([name, ...aliases].join('\n')),
    connections: 0,
  };
}

export function toRelationship(row: RelationshipRow): Relationship {
  return {
    id: row.id,
    sourceId: row.source_id,
    type: row.type,
    targetId: row.target_id,
    properties: JSON.parse(row.properties) as Property[],
    validFrom: row.valid_from,
    validTo: row.valid_to || null,
    statedAt: row.stated_at,
  };
}

export function relationshipRow(layer: string, relationship: Relationship): RelationshipRow {
  return {
    id: relationship.id,
    layer,
    source_id: relationship.sourceId,
    type: relationship.type,
    target_id: relationship.targetId,
    properties: JSON.stringify(relationship.properties),
    valid_from: relationship.validFrom,
    valid_to: relationship.validTo ?? '',
    stated_at: relationship.statedAt,
  };
}

export function toClaim(row: ClaimRow): Claim {
  const { agent_id: agentId, run_id: runId, session_id: sessionId, user_id: userId, time } = row;
  return {
    subjectId: row.subject_id,
    aspect: row.aspect as Claim['aspect'],
    name: row.name,
    value: JSON.parse(row.value) as Json,
    source: { agentId, runId, sessionId, userId, time },
  };
}

export function claimRow(layer: string, claim: Claim): ClaimRow {
  const { source } = claim;
  return {
    subject_id: claim.subjectId,
    origin: originOf(source),
    aspect: claim.aspect,
    slot: slotOf(claim),
    layer,
    name: claim.name,
    value: JSON.stringify(claim.value),
    agent_id: source.agentId,
    run_id: source.runId,
    session_id: source.sessionId,
    user_id: source.userId,
    time: source.time,
  };
}
