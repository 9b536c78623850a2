import { isDeepStrictEqual } from 'node:util';
import { holderKey } from '../model/notes';
import type { Json } from '../../common/json';
import { foldText } from '../../common/words';
import type { ClaimRow, EntityRow, NoteRow, RelationshipRow } from '../../storage/graph-tables';
import {
  type Claim,
  type Dates,
  type Note,
  valuesOf,
  valueText,
  type Entity,
  originOf,
  type Property,
  type Relationship,
  slotOf,
  typeOf,
} from '../model/records';

/** What only a few entities have is left out of the others' rows. */
type EntityState = Pick<Entity, 'type' | 'aliases' | 'properties'> & Partial<Pick<Entity, 'qualifier' | 'renamed'>>;
type NoteState = Pick<Note, 'about' | 'speakerId' | 'wisher'>;

export type EntityColumns = Pick<EntityRow, 'id' | 'name' | 'speaker_id' | 'stated_at' | 'state'>;

export function toEntity(row: EntityColumns): Entity {
  const { type, aliases, properties, qualifier = null, renamed = null } = JSON.parse(row.state) as EntityState;
  const { id, name, speaker_id: speakerId, stated_at: statedAt } = row;
  return { id, name, qualifier, renamed, speakerId, type, aliases, properties, statedAt };
}

export function entityRow(layer: string, entity: Entity): EntityRow {
  const { id, name, type, aliases, properties, qualifier, renamed } = entity;
  const values = Object.values(valuesOf(properties)).map((value) => `\t${valueText(value)}`);
  return {
    id,
    layer,
    name,
    type: typeOf(entity),
    speaker_id: entity.speakerId,
    state: JSON.stringify({ type, aliases, properties, ...(qualifier && { qualifier }), ...(renamed && { renamed }) }),
    stated_at: entity.statedAt,
    search: foldText([name, ...aliases, ...values].join('\n')),
    connections: 0,
  };
}

function plainDates(validFrom: string, validTo: string | null): Dates {
  return {
    since: validFrom,
    from: null,
    to: null,
    ending: validTo ? { at: validTo, shown: validTo } : null,
    wrong: false,
  };
}

export function toRelationship(row: Omit<RelationshipRow, 'layer'>): Relationship {
  return {
    id: row.id,
    sourceId: row.source_id,
    type: row.type,
    targetId: row.target_id,
    key: row.key,
    properties: JSON.parse(row.properties) as Property[],
    dates: row.dates ? (JSON.parse(row.dates) as Dates) : plainDates(row.valid_from, row.valid_to),
    validFrom: row.valid_from,
    validTo: row.valid_to || null,
    statedAt: row.stated_at,
  };
}

export function relationshipRow(layer: string, relationship: Relationship): RelationshipRow {
  const { dates, validFrom, validTo } = relationship;
  return {
    id: relationship.id,
    layer,
    source_id: relationship.sourceId,
    type: relationship.type,
    target_id: relationship.targetId,
    key: relationship.key,
    properties: JSON.stringify(relationship.properties),
    dates: isDeepStrictEqual(dates, plainDates(validFrom, validTo)) ? '' : JSON.stringify(dates),
    valid_from: validFrom,
    valid_to: validTo ?? '',
    stated_at: relationship.statedAt,
  };
}

export function toNote({ id, kind, text, time, state, stated_at: statedAt, ended }: NoteRow): Note {
  return {
    id,
    kind: kind as Note['kind'],
    text,
    time: time || null,
    ...(JSON.parse(state) as NoteState),
    statedAt,
    ended: ended === 1,
  };
}

export function noteRow(
  layer: string,
  { id, kind, text, time, about, speakerId, wisher, statedAt, ended }: Note,
): NoteRow {
  const state = JSON.stringify({ about, speakerId, wisher });
  const holder = wisher ? holderKey(wisher) : '';
  return { id, layer, kind, holder, ended: Number(ended), stated_at: statedAt, time: time ?? '', text, state };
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
