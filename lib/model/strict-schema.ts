import { isRecord } from '../common/json';

const STRICT_KEYWORDS = new Set(
  `type description title properties required additionalProperties items enum const anyOf $ref $defs pattern
  minimum maximum exclusiveMinimum exclusiveMaximum multipleOf minItems maxItems`.split(/\s+/),
);

/** Whether OpenAI's strict mode surely takes the schema: closed objects, no optional field, no unusual keyword. */
export function isStrictSchema(schema: unknown): boolean {
  if (!isRecord(schema) || !Object.keys(schema).every((keyword) => STRICT_KEYWORDS.has(keyword))) return false;
  if (!schema.type && !schema.anyOf && !schema.$ref) return false;
  const types = [schema.type].flat();
  const properties = isRecord(schema.properties) ? schema.properties : {};
  const required = Array.isArray(schema.required) ? schema.required : [];
  const names = Object.keys(properties);
  const isClosed =
    schema.additionalProperties === false &&
    required.length === names.length &&
    names.every((name) => required.includes(name));
  if (types.includes('object') && !isClosed) return false;
  return [
    ...Object.values(properties),
    ...Object.values(isRecord(schema.$defs) ? schema.$defs : {}),
    ...(Array.isArray(schema.anyOf) ? schema.anyOf : []),
    ...(types.includes('array') ? [schema.items] : []),
  ].every(isStrictSchema);
}
