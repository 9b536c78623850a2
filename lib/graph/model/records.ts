import { randomInt } from 'node:crypto';
import type { Json, JsonObject } from '../../common/json';
import { keyOf } from '../../storage/key-of';
import type { GraphRef, Source } from './types';

/** A value that holds now, with what decides whether a later claim replaces it. */
export interface Held<Value> {
  value: Value;
  time: string;
  manual: boolean;
}

export type Property = Held<Json> & { key: string };

export interface Entity {
  id: string;
  name: string;
  /** The user that this entity is. */
  speakerId: string | null;
  type: Held<string> | null;
  aliases: string[];
  properties: Property[];
  statedAt: string;
}

export interface Relationship {
  id: string;
  sourceId: string;
  type: string;
  targetId: string;
  properties: Property[];
  validFrom: string;
  validTo: string | null;
  /** When it was last said to hold. Older news cannot end it. */
  statedAt: string;
}

export const ASPECTS = ['existence', 'type', 'alias', 'property', 'ending'] as const;

/**
 * What one source said. Entities and relationships follow from their claims, so a source can be taken back.
 * The value of `existence` is an entity's name as it was spelt, or whether a relationship is additional.
 * The value of `ending` is "replaced" or "retracted".
 */
export interface Claim {
  subjectId: string;
  aspect: (typeof ASPECTS)[number];
  /** The property's key or the alias; else empty. */
  name: string;
  value: Json;
  source: Source;
}

let lastId = 0;

/** Short and rising, which keeps indexes small. The random end keeps instances apart. */
export function newGraphId(): string {
  lastId = Math.max(lastId + 1, Date.now() * 1000);
  return lastId.toString(36).padStart(11, '0') + randomInt(36 ** 4, 36 ** 5).toString(36);
}

export function layerIdOf({ agentId, layer }: GraphRef): string {
  return keyOf('layer', agentId, layer.userId, layer.sessionId).slice(0, 24);
}

/** A turn, or all the edits made for one user and session: a flow that sets a value every minute leaves one claim. */
export function originOf({ runId, userId, sessionId }: Source): string {
  return runId ?? (userId === null && sessionId === null ? '' : keyOf('manual', userId, sessionId));
}

export function slotOf({ name }: Pick<Claim, 'name'>): string {
  return name && keyOf(name).slice(0, 16);
}

export function claimKey({ subjectId, source, aspect, name }: Omit<Claim, 'value'>): string {
  return `${subjectId} ${originOf(source)} ${aspect} ${name}`;
}

export function typeOf(entity: Entity): string {
  return entity.type?.value ?? (entity.speakerId === null ? 'thing' : 'person');
}

export function valuesOf(properties: Property[]): JsonObject {
  return Object.fromEntries(properties.map(({ key, value }) => [key, value]));
}
