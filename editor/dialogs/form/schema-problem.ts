import { isRecord } from '../../../lib/common/json';

const TYPES: unknown[] = ['string', 'number', 'integer', 'boolean', 'object', 'array', 'null'];
const NUMBER_KEYWORDS = ['minimum', 'maximum', 'multipleOf', 'minLength', 'maxLength', 'minItems', 'maxItems'];

export type SchemaProblem = 'type' | 'enum' | 'required' | 'properties' | 'number' | 'pattern';

function isPattern(pattern: unknown): boolean {
  try {
    return typeof pattern === 'string' && Boolean(new RegExp(pattern, 'u'));
  } catch {
    return false;
  }
}

function ownProblem(schema: Record<string, unknown>): SchemaProblem | undefined {
  const { type = [], enum: choices, required = [], properties = {}, pattern = '' } = schema;
  if (![type].flat().every((each) => TYPES.includes(each))) return 'type';
  if (choices !== undefined && (!Array.isArray(choices) || choices.length === 0)) return 'enum';
  if (!Array.isArray(required) || required.some((name) => typeof name !== 'string')) return 'required';
  const isSchema = (each: unknown): boolean => isRecord(each) || typeof each === 'boolean';
  if (!isRecord(properties) || !Object.values(properties).every(isSchema)) return 'properties';
  if (NUMBER_KEYWORDS.some((keyword) => typeof (schema[keyword] ?? 0) !== 'number')) return 'number';
  return isPattern(pattern) ? undefined : 'pattern';
}

/** The slips that people make in a JSON Schema. The runtime checks all of it, with a library too large for a dialog. */
export function schemaProblem(schema: unknown): SchemaProblem | undefined {
  if (!isRecord(schema)) return undefined;
  const named = [schema.properties, schema.$defs, schema.definitions].filter(isRecord).flatMap(Object.values);
  const listed = [schema.items, schema.additionalProperties, schema.anyOf, schema.oneOf, schema.allOf].flat();
  return ownProblem(schema) ?? [...named, ...listed].map(schemaProblem).find(Boolean);
}
