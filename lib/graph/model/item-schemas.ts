import { validator } from '../../common/validator';
import type { Name, Properties } from './parse-fields';
import { NOTE_KINDS, type NoteItem } from './types';

type Optional<Shape> = { [Key in keyof Shape]?: Shape[Key] | null };
type Flag = boolean | string;

const MAX_NAMES = 100;
const NAME = { type: ['string', 'number'] };
const OPTIONAL_NAME = { type: ['string', 'number', 'null'] };
const NAMES = { type: ['array', 'null'], items: NAME, maxItems: MAX_NAMES };
const TEXT = { type: ['string', 'null'] };
const FLAG = { enum: [true, false, 'true', 'false', '', null] };
const PROPERTIES = {
  type: ['object', 'array', 'null', 'string'],
  pattern: '^$',
  description: 'an object, or a list of { key, value }',
  items: { type: 'object', required: ['key', 'value'], properties: { key: NAME } },
};

const RELATIONSHIP = {
  source: NAME,
  type: { type: 'string' },
  target: NAME,
  key: OPTIONAL_NAME,
  properties: PROPERTIES,
  additional: FLAG,
  validFrom: {},
  validTo: {},
  evidence: TEXT,
};

/** The fields that are read from the items of each list. */
export const ITEM_FIELDS = {
  entities: {
    name: NAME,
    qualifier: OPTIONAL_NAME,
    type: TEXT,
    properties: PROPERTIES,
    aliases: NAMES,
    sameAs: TEXT,
    observations: { type: ['array', 'null'], items: { type: 'string' } },
    evidence: TEXT,
  },
  relationships: RELATIONSHIP,
  retractions: { ...RELATIONSHIP, wrong: FLAG },
  renames: { from: NAME, to: NAME, evidence: TEXT },
  notes: {
    kind: { enum: NOTE_KINDS },
    text: TEXT,
    ends: { type: ['string', 'boolean', 'null'] },
    time: {},
    about: { ...NAMES, type: ['array', 'string', 'null'] },
    evidence: TEXT,
  },
};

export const checkEntity = validator<
  { name: Name } & Optional<{
    qualifier: Name;
    type: string;
    properties: Properties;
    aliases: Name[];
    sameAs: string;
    observations: string[];
    evidence: string;
  }>
>({ type: 'object', required: ['name'], properties: ITEM_FIELDS.entities });

export const checkRelationship = validator<
  { source: Name; type: string; target: Name } & Optional<{
    key: Name;
    properties: Properties;
    additional: Flag;
    wrong: Flag;
    validFrom: unknown;
    validTo: unknown;
    evidence: string;
  }>
>({ type: 'object', required: ['source', 'type', 'target'], properties: ITEM_FIELDS.retractions });

export const checkRename = validator<{ from: Name; to: Name } & Optional<{ evidence: string }>>({
  type: 'object',
  required: ['from', 'to'],
  properties: ITEM_FIELDS.renames,
});

export const checkNote = validator<
  Pick<NoteItem, 'kind'> &
    Optional<{ text: string; ends: Flag; time: unknown; about: Name[] | string; evidence: string }>
>({ type: 'object', required: ['kind'], properties: ITEM_FIELDS.notes });
