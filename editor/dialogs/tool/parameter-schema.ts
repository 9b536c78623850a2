import { isRecord } from '../../../lib/common/json';

type Schema = Record<string, unknown>;

export const PARAMETER_KINDS = ['string', 'number', 'integer', 'boolean', 'choice', 'list'] as const;

/** `other` is a parameter whose type only the schema itself can express. */
export type ParameterKind = (typeof PARAMETER_KINDS)[number] | 'other';

export interface Parameter {
  name: string;
  kind: ParameterKind;
  required: boolean;
  description: string;
  /** Comma-separated. */
  choices: string;
  /** The schema it was read from, so that keywords which the list does not show are kept. */
  source: Schema;
}

function splitChoices(choices: string): string[] {
  return [...new Set(choices.split(',').map((choice) => choice.trim()))].filter(Boolean);
}

function kindOf({ type, enum: choices, items }: Schema): ParameterKind {
  if (Array.isArray(choices)) {
    const survivesTyping = JSON.stringify(splitChoices(choices.join())) === JSON.stringify(choices);
    return type === 'string' && survivesTyping ? 'choice' : 'other';
  }
  if (type === 'array') return isRecord(items) && items.type === 'string' ? 'list' : 'other';
  return type === 'string' || type === 'number' || type === 'integer' || type === 'boolean' ? type : 'other';
}

function typeKeywords(kind: ParameterKind): Schema {
  if (kind === 'list') return { type: 'array', items: { type: 'string' } };
  return { type: kind === 'choice' ? 'string' : kind };
}

function schemaOfParameter({ kind, description, choices, source }: Parameter): Schema {
  const schema = kind === kindOf(source) ? { ...source } : typeKeywords(kind);
  if (kind === 'choice') schema.enum = splitChoices(choices);
  return { ...schema, description: description.trim() || undefined };
}

function requiredOf({ required }: Schema): unknown[] {
  return Array.isArray(required) ? required : [];
}

/** Undefined when the schema is not an object with a schema for each property. */
export function parametersOf(schema: Schema): Parameter[] | undefined {
  const { type = 'object', properties = {} } = schema;
  if (type !== 'object' || !isRecord(properties)) return undefined;
  const entries = Object.entries(properties);
  if (!entries.every((entry): entry is [string, Schema] => isRecord(entry[1]))) return undefined;
  return entries.map(([name, source]) => ({
    name,
    kind: kindOf(source),
    required: requiredOf(schema).includes(name),
    description: typeof source.description === 'string' ? source.description : '',
    choices: kindOf(source) === 'choice' ? (source.enum as string[]).join(', ') : '',
    source,
  }));
}

/** `base` with its properties replaced. Rows without a name are left out. */
export function withParameters(base: Schema, parameters: Parameter[]): Schema {
  const named = parameters.filter(({ name }) => name !== '');
  const required = [...new Set(named.filter((each) => each.required).map(({ name }) => name))];
  return {
    ...base,
    type: 'object',
    properties: Object.fromEntries(named.map((each) => [each.name, schemaOfParameter(each)])),
    required: required.length > 0 ? required : undefined,
  };
}

export function listProblem(parameters: Parameter[]): 'unnamed' | 'duplicate' | 'noChoices' | undefined {
  const names = parameters.map(({ name }) => name).filter(Boolean);
  if (parameters.some(({ name, description }) => !name && description)) return 'unnamed';
  if (new Set(names).size < names.length) return 'duplicate';
  const lacksChoices = ({ kind, choices }: Parameter): boolean =>
    kind === 'choice' && splitChoices(choices).length === 0;
  return parameters.some(lacksChoices) ? 'noChoices' : undefined;
}
