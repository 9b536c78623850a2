import { compareText, distinct } from '../../common/collections';
import type { JsonObject } from '../../common/json';
import { nameKey } from '../model/names';
import { type Property, valuesOf, valueText } from '../model/records';
import type { ListedEntity } from '../view/read-graph';

/** An entity that meets the query. Those of one key, in different layers or graphs, are one. */
export interface Match {
  key: string;
  depth: number;
}

export function nearestFirst(a: Match, b: Match): number {
  return a.depth - b.depth || compareText(a.key, b.key);
}

/** Keys and values are compared as names are, so 7 is "7". Null asks for no value. */
export function hasValues(properties: Property[], where: JsonObject): boolean {
  const held = new Map(
    Object.entries(valuesOf(properties)).map(([key, value]) => [nameKey(key), nameKey(valueText(value))]),
  );
  return Object.entries(where).every(
    ([key, value]) => held.get(nameKey(key)) === (value === null ? undefined : nameKey(valueText(value))),
  );
}

export function keyOfEntity(name: string, speakerId: string | null): string {
  return speakerId === null ? nameKey(name) : `@\n${speakerId}`;
}

/** What the layers know of one entity. The earlier in the list prevails. */
export function joinEntities([first, ...others]: ListedEntity[]): ListedEntity {
  return others.reduce(
    (joined, other) => ({
      ...joined,
      type: joined.type === 'thing' ? other.type : joined.type,
      aliases: distinct([...joined.aliases, ...other.aliases]),
      properties: { ...other.properties, ...joined.properties },
    }),
    first as ListedEntity,
  );
}
