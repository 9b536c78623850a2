import { randomInt } from 'node:crypto';
import type { Json, JsonObject } from '../../common/json';
import { keyOf } from '../../storage/key-of';
import type { GraphRef, NoteItem, Source, When } from './types';

/** A value that holds now, with what decides whether a later claim replaces it. */
export interface Held<Value> {
  value: Value;
  time: string;
  manual: boolean;
}

/** `time` is when it was last said. */
export type EarlierValue = { value: Json; time: string };

/** One that was `removed` stays, so that older news cannot bring it back. */
export type Property = Held<Json> & { key: string; removed?: true; earlier?: EarlierValue[] };

export interface Entity {
  id: string;
  /** With its qualifier, as in "Kim (neighbour)". */
  name: string;
  qualifier: string | null;
  renamed: Held<string> | null;
  /** The user that this entity is. */
  speakerId: string | null;
  type: Held<string> | null;
  aliases: string[];
  properties: Property[];
  statedAt: string;
}

/** What was said of when a relationship holds. */
export interface Dates {
  /** The earliest instant at which it was said to hold. */
  since: string;
  from: Held<When> | null;
  to: Held<When> | null;
  /** Its earliest retraction or replacement. */
  ending: { at: string; shown: When } | null;
  wrong: boolean;
}

export interface Relationship {
  id: string;
  sourceId: string;
  type: string;
  targetId: string;
  /** Tells it from parallel ones; mostly empty. */
  key: string;
  properties: Property[];
  dates: Dates;
  /** The instants that follow from `dates`. It holds from the first up to the second. */
  validFrom: string;
  validTo: string | null;
  /** When it was last said to hold. Older news cannot end it. */
  statedAt: string;
}

export interface Note {
  id: string;
  kind: NoteItem['kind'];
  text: string;
  time: When | null;
  /** Names, which a rename or a merge keeps as aliases. */
  about: string[];
  /** The user whom an event is about, if it is about its teller. */
  speakerId: string | null;
  wisher: Pick<Source, 'userId' | 'sessionId'> | null;
  statedAt: string;
  ended: boolean;
}

type Aspect =
  | 'existence'
  | 'type'
  | 'alias'
  | 'name'
  | 'qualifier'
  | 'property'
  | 'removal'
  | 'earlier'
  | 'ending'
  | 'note'
  | 'withdrawal';

/** `earlier` keeps the values that a flow has overwritten, since it has only one `property` claim for a key. */
export const PROPERTY_ASPECTS: Aspect[] = ['property', 'removal', 'earlier'];

/**
 * What one source said. Entities, relationships and notes follow from their claims, so a source can be taken back.
 * The value of `existence` is an entity's name as it was spelt, or what was `Stated` of a relationship.
 * The value of `ending` is "replaced", "retracted" or "wrong".
 */
export interface Claim {
  subjectId: string;
  aspect: Aspect;
  /** The property's key, the alias, or the date of an ending; else empty. */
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

/** As unique as the key of its row, without the time that hashing takes. */
export function claimKey({ subjectId, source, aspect, name }: Omit<Claim, 'value'>): string {
  const origin = source.runId === null ? `-${JSON.stringify([source.userId, source.sessionId])}` : `+${source.runId}`;
  return `${subjectId} ${origin} ${aspect} ${name}`;
}

export function typeOf(entity: Entity): string {
  return entity.type?.value ?? (entity.speakerId === null ? 'thing' : 'person');
}

export function valuesOf(properties: Property[]): JsonObject {
  return Object.fromEntries(properties.flatMap(({ key, value, removed }) => (removed ? [] : [[key, value]])));
}

export function valueText(value: Json): string {
  return typeof value === 'string' ? value : JSON.stringify(value);
}
