import { LRUCache } from 'lru-cache';
import { distinct } from '../../common/collections';
import type { JsonObject } from '../../common/json';
import { NOTE_KINDS } from '../../graph/model/types';
import type { Vocabulary } from './vocabulary';

/** A way out for a model that a grammar holds to the list, and that would else pick a type that is wrong. */
export const OTHER_TYPE = 'other';

const TEXT = { type: 'string' };
const OPTIONAL = { type: ['string', 'null'] };
const FLAG = { type: 'boolean' };

/** Strict mode wants every field required and no free-form object. */
function closed(properties: JsonObject): JsonObject {
  return { type: 'object', properties, required: Object.keys(properties), additionalProperties: false };
}

function listOf(properties: JsonObject): JsonObject {
  return { type: 'array', items: closed(properties) };
}

function oneOf(types: string[]): JsonObject {
  return types.length > 0 ? { ...TEXT, enum: distinct([...types, OTHER_TYPE]) } : TEXT;
}

/** The evidence comes first, so that a model has quoted the turn before it says what follows from it. */
function schemaWith({ entityTypes, relationTypes }: Vocabulary): JsonObject {
  const properties = listOf({ key: TEXT, value: OPTIONAL });
  const triple = { evidence: TEXT, source: TEXT, type: TEXT, target: TEXT };
  const period = { validFrom: OPTIONAL, validTo: OPTIONAL };
  const named = { evidence: TEXT, name: TEXT, qualifier: OPTIONAL };
  const noted = { evidence: TEXT, kind: { ...TEXT, enum: [...NOTE_KINDS] }, text: TEXT };
  return closed({
    entities: listOf({ ...named, type: oneOf(entityTypes), properties, sameAs: OPTIONAL }),
    relationships: listOf({ ...triple, type: oneOf(relationTypes), properties, ...period, additional: FLAG }),
    retractions: listOf({ ...triple, validTo: OPTIONAL, wrong: FLAG }),
    renames: listOf({ evidence: TEXT, from: TEXT, to: TEXT }),
    notes: listOf({ ...noted, time: OPTIONAL, about: { type: 'array', items: TEXT }, ends: OPTIONAL }),
  });
}

const schemas = new LRUCache<string, JsonObject, Vocabulary>({
  max: 100,
  memoMethod: (_key, _stale, { context }) => schemaWith(context),
});

/** One object for each vocabulary, because a model remembers by identity which schemas its server refused. */
export function extractionSchema(vocabulary: Vocabulary): JsonObject {
  return schemas.memo(JSON.stringify([vocabulary.entityTypes, vocabulary.relationTypes]), { context: vocabulary });
}
