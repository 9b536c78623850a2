// A model that is not held to the schema answers in the words of whichever graph format it knows best.
import { isRecord } from '../../common/json';

type Fields = Record<string, unknown>;

const LISTS = { entities: ['nodes'], relationships: ['edges', 'triples', 'triplets', 'links'] };
const ENTITY = { name: ['id'], type: [], properties: ['attributes'] };
const TRIPLE = {
  source: ['from', 'subject', 'head', 'source_entity', 'entity1'],
  type: ['relation', 'predicate', 'relationship', 'relationType', 'relation_type', 'relationship_type', 'label'],
  target: ['to', 'object', 'tail', 'destination', 'target_entity', 'entity2'],
  validFrom: ['valid_from'],
  validTo: ['valid_to'],
};

const capitalised = (name: string): string => name.replace(/^./, (letter) => letter.toUpperCase());

function renamed(item: Fields, names: Record<string, string[]>): Fields {
  const found = Object.entries(names).flatMap(([ours, theirs]) => {
    const key = [ours, ...theirs].flatMap((name) => [name, capitalised(name)]).find((name) => name in item);
    return key === undefined ? [] : [[ours, item[key]] as const];
  });
  return { ...item, ...Object.fromEntries(found) };
}

function entityOf(item: unknown): unknown {
  return isRecord(item) ? renamed(item, ENTITY) : item;
}

function tripleOf(item: unknown): unknown {
  if (Array.isArray(item) && item.length === 3) return { source: item[0], type: item[1], target: item[2] };
  return isRecord(item) ? renamed(item, TRIPLE) : item;
}

const FLAG_OR_DATE = /^(yes|no|none|null|true|false|[\d\s:.TZ+-]*)$/i;
/** What a prompt's line has before an event's text, which a model may copy with it. */
const EVENT_LABEL = /^(- )?Event \(.*?\): /;

/** A grammar makes a model write every field, so an event's `ends` may be a flag, a date or its text again. */
function noteOf(item: unknown): unknown {
  if (!isRecord(item)) return item;
  const kind = item.kind ?? (item.ends ? 'wish' : 'event');
  if (kind !== 'event') return { ...item, kind };
  const ends = typeof item.ends === 'string' ? item.ends.replace(EVENT_LABEL, '') : '';
  const isFiller = FLAG_OR_DATE.test(ends) || (ends === item.text && !item.time);
  return { ...item, kind, ends: isFiller ? null : ends };
}

/** The answer with its lists and their fields under our names. */
export function withOurWords(answer: unknown): unknown {
  if (!isRecord(answer)) return answer;
  const lists = renamed(answer, LISTS);
  const shapes = {
    entities: entityOf,
    relationships: tripleOf,
    relations: tripleOf,
    retractions: tripleOf,
    notes: noteOf,
  };
  for (const [name, shape] of Object.entries(shapes)) {
    const list = lists[name];
    if (list) lists[name] = (Array.isArray(list) ? list : [list]).map(shape);
  }
  return lists;
}

/** One bare list of items, which may be empty, sorted into ours. */
export function listsOf(value: unknown): Fields | undefined {
  if (!Array.isArray(value) || !value.every(isRecord)) return undefined;
  const listOf = (item: Fields): string => ('name' in item ? 'entities' : 'kind' in item ? 'notes' : 'relationships');
  const lists = ['entities', 'relationships', 'notes'].map((list) => [
    list,
    value.filter((item) => listOf(item) === list),
  ]);
  return withOurWords(Object.fromEntries(lists)) as Fields;
}
