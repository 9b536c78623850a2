import type { JsonObject } from '../../common/json';
import { validator } from '../../common/validator';
import { parseEntityName, parseEntityType, parseProperties, parseRelationType } from '../model/parse-fields';
import { parseWhen } from '../model/when';
import type { Moment } from '../store/holding';
import type { ListedEntity, ListedNote, ListedRelationship } from '../view/read-graph';

const DEFAULT_LIMIT = 50;
const MAX_LIMIT = 1_000;
export const MAX_DEPTH = 4;
export const DIRECTIONS = ['in', 'out', 'both'] as const;

export interface GraphQuery {
  entity?: string;
  relation?: string;
  direction: (typeof DIRECTIONS)[number];
  type?: string;
  where: JsonObject;
  at: Moment;
  depth: number;
  limit: number;
  offset: number;
}

export interface GraphAnswer {
  /** All the entities found, of which `entities` is a page. */
  total: number;
  entities: ListedEntity[];
  relationships: ListedRelationship[];
  notes: ListedNote[];
  /** The entities that `entity` names. */
  subjects: ListedEntity[];
}

type Given = Partial<Omit<GraphQuery, 'entity' | 'at'> & { entity: string | number; at: unknown }>;

const checkQuery = validator<Given>({
  type: 'object',
  additionalProperties: false,
  properties: {
    entity: { type: ['string', 'number'] },
    relation: { type: 'string' },
    direction: { enum: DIRECTIONS },
    type: { type: 'string' },
    where: { type: 'object' },
    at: {},
    depth: { type: 'integer', minimum: 1, maximum: MAX_DEPTH },
    limit: { type: 'integer', minimum: 0, maximum: MAX_LIMIT },
    offset: { type: 'integer', minimum: 0, maximum: 1e9 },
  },
});

/** As a form, a query string or a model gives them: a blank is no value, and a count may be text. */
function tidied(input: unknown): unknown {
  if (typeof input !== 'object' || input === null || Array.isArray(input)) return input;
  const isCount = (key: string, value: unknown): boolean =>
    ['depth', 'limit', 'offset'].includes(key) && /^\d+$/.test(String(value));
  return Object.fromEntries(
    Object.entries(input)
      .filter(([, value]) => (value ?? '') !== '')
      .map(([key, value]) => [key, isCount(key, value) ? Number(value) : value]),
  );
}

/** `root` is what an error calls the input. */
export function parseGraphQuery(input: unknown, root = 'payload'): GraphQuery {
  const given = checkQuery(tidied(input), root);
  const { entity, relation, at = 'now', direction = 'both', depth = 1, limit = DEFAULT_LIMIT, offset = 0 } = given;
  return {
    entity: entity === undefined ? undefined : parseEntityName(`${root}.entity`, entity),
    relation: relation === undefined ? undefined : parseRelationType(`${root}.relation`, relation),
    type: parseEntityType(`${root}.type`, given.type),
    where: parseProperties(`${root}.where`, given.where),
    at: at === 'now' || at === 'any' ? at : parseWhen(`${root}.at`, at),
    direction,
    depth,
    limit,
    offset,
  };
}
