// The parts that the schemas of exported records are made of.
import type { SchemaObject } from 'ajv';
import { LIMITS } from '../common/limits';

export function object(
  required: Record<string, SchemaObject>,
  optional: Record<string, SchemaObject> = {},
): SchemaObject {
  return { type: 'object', required: Object.keys(required), properties: { ...required, ...optional } };
}

export function orNull(schema: SchemaObject): SchemaObject {
  return { ...schema, type: [schema.type as string, 'null'] };
}

export const TEXT = { type: 'string' };
export const NAME = { type: 'string', minLength: 1, maxLength: LIMITS.nameChars };
/** A user's own session is named after their id. */
export const SESSION = { ...NAME, maxLength: LIMITS.nameChars + 8 };
export const TIME = {
  description: 'a time with its zone, such as 2025-03-04T17:30:00Z',
  type: 'string',
  pattern: '^\\d{4}-(0[1-9]|1[0-2])-(0[1-9]|[12]\\d|3[01])T([01]\\d|2[0-3]):[0-5]\\d:[0-5]\\d\\.\\d{3}Z$',
};
export const WHOSE = { agentId: NAME, sessionId: orNull(SESSION), userId: orNull(NAME) };
