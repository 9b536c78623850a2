import { AgentError, messageOf } from '../../common/agent-error';
import { isRecord, type Json, type JsonObject, stringifyChecked } from '../../common/json';
import { checkLength, LIMITS } from '../../common/limits';
import { parseTime } from '../../common/parse-time';
import { headOf } from '../../common/text';
import { validator } from '../../common/validator';
import { cleanName, snakeCase } from './names';
import { relationType } from './relation-types';
import type { DroppedItem, EntityItem, GraphItems, RelationshipItem } from './types';

export const ITEM_LISTS = ['entities', 'relationships', 'retractions'] as const;

const MAX_ALIASES = 100;
const NAME = { type: ['string', 'number'] };
const TEXT = { type: ['string', 'null'] };
const PROPERTIES = {
  type: ['object', 'array', 'null', 'string'],
  pattern: '^$',
  description: 'an object, or a list of { key, value }',
  items: { type: 'object', required: ['key', 'value'], properties: { key: NAME } },
};

type Name = string | number;
type Optional<Shape> = { [Key in keyof Shape]?: Shape[Key] | null };
type Properties = JsonObject | { key: Name; value: Json }[];

const checkEntity = validator<
  { name: Name } & Optional<{ type: string; properties: Properties; aliases: Name[]; sameAs: string; evidence: string }>
>({
  type: 'object',
  required: ['name'],
  properties: {
    name: NAME,
    type: TEXT,
    properties: PROPERTIES,
    aliases: { type: ['array', 'null'], items: NAME, maxItems: MAX_ALIASES },
    sameAs: TEXT,
    evidence: TEXT,
  },
});

const checkRelationship = validator<
  { source: Name; type: string; target: Name } & Optional<{
    properties: Properties;
    additional: boolean | string;
    evidence: string;
    validFrom: unknown;
    validTo: unknown;
  }>
>({
  type: 'object',
  required: ['source', 'type', 'target'],
  properties: {
    source: NAME,
    type: { type: 'string' },
    target: NAME,
    properties: PROPERTIES,
    additional: { enum: [true, false, 'true', 'false', '', null] },
    evidence: TEXT,
  },
});

export function parseEntityName(place: string, name: Name): string {
  const clean = cleanName(String(name));
  if (!clean) throw new AgentError('invalid-input', `${place} is blank. Give a name.`);
  checkLength(place, clean, LIMITS.nameChars);
  return clean;
}

export function parseRelationType(place: string, text: string): string {
  checkLength(place, text, LIMITS.nameChars);
  const type = relationType(text);
  if (!type) throw new AgentError('invalid-input', `${place} has no letter or digit. Give a type such as works_at.`);
  return type;
}

export function parseProperties(place: string, given: Properties | null | undefined): JsonObject {
  const pairs = Array.isArray(given)
    ? given.map(({ key, value }) => [key, value] as const)
    : Object.entries(given ?? {});
  if (pairs.length === 0) return {};
  const properties = Object.fromEntries(
    pairs.map(([key, value]) => [parseEntityName(`A key in ${place}`, key), value]),
  );
  checkLength(`${place}, as JSON,`, stringifyChecked(place, properties), LIMITS.valueChars);
  return properties;
}

export function parseEntity(item: unknown, place: string): EntityItem {
  const { name, type, properties, aliases, sameAs, evidence } = checkEntity(item, place);
  checkLength(`${place}.type`, type ?? '', LIMITS.nameChars);
  return {
    name: parseEntityName(`${place}.name`, name),
    type: snakeCase(type ?? '') || undefined,
    properties: parseProperties(`${place}.properties`, properties),
    aliases: (aliases ?? []).map((alias, index) => parseEntityName(`${place}.aliases[${index}]`, alias)),
    sameAs: cleanName(sameAs ?? '') || undefined,
    evidence: evidence ?? undefined,
  };
}

function parseRelationship(item: unknown, place: string, dated: boolean): RelationshipItem {
  const given = checkRelationship(item, place);
  const [validFrom, validTo] = (['validFrom', 'validTo'] as const).map((end) =>
    dated && given[end] ? parseTime(`${place}.${end}`, given[end]) : undefined,
  );
  if (validFrom && validTo && validTo < validFrom) {
    throw new AgentError('invalid-input', `${place}.validTo is before its validFrom.`);
  }
  return {
    source: parseEntityName(`${place}.source`, given.source),
    type: parseRelationType(`${place}.type`, given.type),
    target: parseEntityName(`${place}.target`, given.target),
    properties: parseProperties(`${place}.properties`, given.properties),
    additional: String(given.additional) === 'true',
    evidence: given.evidence ?? undefined,
    validFrom: validFrom ?? validTo,
    validTo,
  };
}

export function hasItemLists(value: unknown): value is Record<string, unknown> {
  return isRecord(value) && ITEM_LISTS.some((list) => list in value);
}

export function describeItem(item: unknown): string {
  return headOf(JSON.stringify(item), 200);
}

/** A flow's items are all good or all refused. A model's bad item goes to `drop`, and the rest are kept. */
export function parseItems(lists: Record<string, unknown>, drop?: (dropped: DroppedItem) => void): GraphItems {
  function parseList<Item>(list: string, parse: (item: unknown, place: string) => Item): Item[] {
    return [lists[list] ?? []].flat().flatMap((item, index) => {
      try {
        return [parse(item, `${drop ? '' : 'payload.'}${list}[${index}]`)];
      } catch (error) {
        if (!drop) throw error;
        drop({ item: describeItem(item), reason: messageOf(error) });
        return [];
      }
    });
  }
  const relationship = (item: unknown, place: string): RelationshipItem => parseRelationship(item, place, !drop);
  return {
    entities: parseList('entities', parseEntity),
    relationships: parseList('relationships', relationship),
    retractions: parseList('retractions', relationship),
  };
}
