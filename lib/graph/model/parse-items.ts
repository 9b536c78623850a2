import { messageOf } from '../../common/agent-error';
import { isRecord } from '../../common/json';
import { checkLength, LIMITS } from '../../common/limits';
import { headOf } from '../../common/text';
import { checkEntity, checkNote, checkRelationship, checkRename, ITEM_FIELDS } from './item-schemas';
import { bareName, nameKey, qualifiedName } from './names';
import {
  parseEntityName,
  parseEntityType,
  parseNoteText,
  parseOptionalName,
  parseOptionalWhen,
  parseProperties,
  parseRelationType,
} from './parse-fields';
import type { DroppedItem, EntityItem, GraphItems, NoteItem, RelationshipItem, RenameItem } from './types';
import { checkPeriod } from './when';

type List = keyof typeof ITEM_FIELDS;

/** `relations`, like the other names of fields below, is the word of MCP's reference memory server. */
export const ITEM_LISTS = ['entities', 'relationships', 'retractions', 'renames', 'notes', 'relations'] as const;

const ENDS = { from: 'source', to: 'target', relationType: 'type' };
const OTHER_NAMES: Partial<Record<List, Record<string, string>>> = {
  entities: { entityType: 'type' },
  relationships: ENDS,
  retractions: ENDS,
};

/** In that server's file, `type` only says which kind of line it is. */
const LINE_KINDS: unknown[] = ['entity', 'relation'];

function withOurNames(list: List, item: unknown): unknown {
  if (!isRecord(item)) return item;
  const renamed = { ...item };
  for (const [theirs, ours] of Object.entries(OTHER_NAMES[list] ?? {})) {
    if (!(theirs in item) || (ours in item && !LINE_KINDS.includes(item[ours]))) continue;
    renamed[ours] = item[theirs];
    delete renamed[theirs];
  }
  return renamed;
}

export function parseEntity(item: unknown, place: string): EntityItem {
  const given = checkEntity(item, place);
  const qualifier = parseOptionalName(`${place}.qualifier`, given.qualifier);
  const name = bareName(parseEntityName(`${place}.name`, given.name), qualifier);
  checkLength(`${place}.name with its qualifier`, qualifiedName({ name, qualifier }), LIMITS.nameChars);
  return {
    name,
    qualifier,
    type: parseEntityType(`${place}.type`, given.type),
    properties: parseProperties(`${place}.properties`, given.properties),
    aliases: (given.aliases ?? []).map((alias, index) => parseEntityName(`${place}.aliases[${index}]`, alias)),
    sameAs: parseOptionalName(`${place}.sameAs`, given.sameAs),
    evidence: given.evidence ?? undefined,
  };
}

/** Each observation becomes a note, so that a later one does not replace it. */
function parseObservations(item: unknown, place: string, entity: EntityItem): NoteItem[] {
  const name = qualifiedName(entity);
  return (checkEntity(item, place).observations ?? []).map((observation, index) => ({
    kind: 'event',
    text: `${name}: ${parseNoteText(`${place}.observations[${index}]`, observation)}`,
    ends: false,
    about: [name],
    evidence: entity.evidence,
  }));
}

function parseRelationship(item: unknown, place: string): RelationshipItem {
  const given = checkRelationship(item, place);
  const validFrom = parseOptionalWhen(`${place}.validFrom`, given.validFrom);
  const validTo = parseOptionalWhen(`${place}.validTo`, given.validTo);
  checkPeriod(place, validFrom, validTo);
  return {
    source: parseEntityName(`${place}.source`, given.source),
    type: parseRelationType(`${place}.type`, given.type),
    target: parseEntityName(`${place}.target`, given.target),
    key: parseOptionalName(`${place}.key`, given.key),
    properties: parseProperties(`${place}.properties`, given.properties),
    additional: String(given.additional) === 'true',
    wrong: String(given.wrong) === 'true',
    validFrom,
    validTo,
    evidence: given.evidence ?? undefined,
  };
}

function parseRename(item: unknown, place: string): RenameItem {
  const { from, to, evidence } = checkRename(item, place);
  return {
    from: parseEntityName(`${place}.from`, from),
    to: parseEntityName(`${place}.to`, to),
    evidence: evidence ?? undefined,
  };
}

/** A note that ends one text and states another is two notes. */
export function parseNote(item: unknown, place: string): NoteItem[] {
  const { kind, text, ends, time, about, evidence } = checkNote(item, place);
  const note = {
    kind,
    time: kind === 'event' ? parseOptionalWhen(`${place}.time`, time) : undefined,
    about: [about || []].flat().map((name, index) => parseEntityName(`${place}.about[${index}]`, name)),
    evidence: evidence ?? undefined,
  };
  if (!ends) return [{ ...note, text: parseNoteText(`${place}.text`, text ?? ''), ends: false }];
  const ending = { ...note, text: parseNoteText(`${place}.ends`, ends === true ? (text ?? '') : ends), ends: true };
  if (ends === true || !text?.trim()) return [ending];
  const stated = { ...note, text: parseNoteText(`${place}.text`, text), ends: false };
  // The date is the new event's, whose text may be the old one's.
  if (note.time !== undefined) return [{ ...ending, time: undefined }, stated];
  return nameKey(stated.text) === nameKey(ending.text) ? [ending] : [ending, stated];
}

export function hasItemLists(value: unknown): value is Record<string, unknown> {
  return isRecord(value) && ITEM_LISTS.some((list) => list in value);
}

export function describeItem(item: unknown): string {
  return headOf(JSON.stringify(item), 200);
}

export function noItems(): Required<GraphItems> {
  return { entities: [], relationships: [], retractions: [], renames: [], notes: [] };
}

export interface GivenItem {
  list: List;
  place: string;
  item: unknown;
}

export function* givenItems(lists: Record<string, unknown>, root: string): Generator<GivenItem> {
  for (const name of ITEM_LISTS) {
    const list = name === 'relations' ? 'relationships' : name;
    for (const [index, item] of [lists[name] ?? []].flat().entries()) {
      yield { list, place: `${root}${name}[${index}]`, item: withOurNames(list, item) };
    }
  }
}

/** The item's keys that nothing reads. An `id` is passed over, so that what `graph.get` gave can be merged. */
export function unreadKeys({ list, item }: GivenItem): string[] {
  return Object.keys(item as object).filter((key) => key !== 'id' && !Object.hasOwn(ITEM_FIELDS[list], key));
}

export function addItem(items: Required<GraphItems>, { list, place, item }: GivenItem): void {
  if (list === 'entities') {
    const entity = parseEntity(item, place);
    for (const note of parseObservations(item, place, entity)) items.notes.push(note);
    items.entities.push(entity);
  } else if (list === 'renames') items.renames.push(parseRename(item, place));
  else if (list === 'notes') items.notes.push(...parseNote(item, place));
  else items[list].push(parseRelationship(item, place));
}

/** A flow's items are all good or all refused. A model's bad item goes to `drop`, and the rest are kept. */
export function parseItems(
  lists: Record<string, unknown>,
  drop?: (dropped: DroppedItem) => void,
): Required<GraphItems> {
  const items = noItems();
  for (const given of givenItems(lists, drop ? '' : 'payload.')) {
    try {
      addItem(items, given);
    } catch (error) {
      if (!drop) throw error;
      drop({ item: describeItem(given.item), reason: messageOf(error) });
    }
  }
  return items;
}
