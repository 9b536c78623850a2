import Ajv, { type ErrorObject, type SchemaObject, type ValidateFunction } from 'ajv';
import { AgentError } from './agent-error';

// The schemas are our own, and checking them would compile JSON Schema's own schema in every thread.
const ajv = new Ajv({ allowUnionTypes: true, verbose: true, validateSchema: false });

/** Names the place and the rule, as in "payload[2].role must be one of: user, assistant". */
export function describeViolation(root: string, error: ErrorObject): string {
  const place = root + error.instancePath.replace(/\/(\d+)(?=\/|$)/g, '[$1]').replaceAll('/', '.');
  const params: { allowedValues?: unknown[]; additionalProperty?: string } = error.params;
  if (params.allowedValues) return `${place} must be one of: ${params.allowedValues.join(', ')}`;
  if (params.additionalProperty) return `${place} has an unknown property "${params.additionalProperty}"`;
  // A pattern tells people little, so our own schemas describe theirs.
  const described: unknown = error.keyword === 'pattern' && error.parentSchema?.description;
  return `${place} ${described ? `must be ${String(described)}` : error.message}`;
}

/** A check for one of our own input shapes. It is compiled on first use and throws `invalid-input`. */
export function validator<T>(schema: SchemaObject): (value: unknown, root?: string) => T {
  let validate: ValidateFunction<T> | undefined;
  return (value, root = 'payload') => {
    validate ??= ajv.compile<T>(schema);
    if (validate(value)) return value;
    const violations = (validate.errors ?? []).map((error) => describeViolation(root, error));
    throw new AgentError('invalid-input', `${violations.join('; ')}.`);
  };
}
