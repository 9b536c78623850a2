import { jsonrepair } from 'jsonrepair';
import { AgentError } from '../../common/agent-error';
import { isRecord } from '../../common/json';
import { jsonCandidatesIn } from '../../common/json-in-text';
import { hasItemLists, parseItems } from '../../graph/model/parse-items';
import type { DroppedItem, GraphItems } from '../../graph/model/types';

const MAX_REPAIRED_CHARS = 100_000;

function parsed(text: string, prepare: (text: string) => string): unknown {
  try {
    return JSON.parse(prepare(text));
  } catch {
    return undefined;
  }
}

/** A repair would also close an answer that was cut off, and half an answer must not be merged. */
function isWhole(text: string): boolean {
  const count = (bracket: string): number => text.split(bracket).length;
  return text.length <= MAX_REPAIRED_CHARS && count('{') === count('}') && count('[') === count(']');
}

/** A model that was not held to the schema may answer with one bare list, or an empty one. */
function listsOf(items: Record<string, unknown>[]): Record<string, unknown> {
  return { entities: items.filter((item) => 'name' in item), relationships: items.filter((item) => !('name' in item)) };
}

function isBareList(value: unknown): value is Record<string, unknown>[] {
  return Array.isArray(value) && value.every(isRecord);
}

/** Small models wrap their JSON in prose and fences, and leave stray commas in it. */
export function parseExtraction(text: string): { items: GraphItems; dropped: DroppedItem[] } {
  const candidates = jsonCandidatesIn(text);
  const isAnswer = (value: unknown): value is Record<string, unknown> =>
    hasItemLists(value) || (isRecord(value) && Object.keys(value).length === 0);
  const values = candidates.map((candidate) => parsed(candidate, String));
  // Only the whole text or a whole fence: a list within may be a piece of an answer that was cut off.
  const list = [text, text.split('```')[1]?.replace(/^json/i, '') ?? '']
    .map((whole) => parsed(whole, String))
    .find(isBareList);
  const answer =
    values.find(hasItemLists) ??
    (list && listsOf(list)) ??
    values.find(isAnswer) ??
    (isWhole(text) ? candidates.map((candidate) => parsed(candidate, jsonrepair)).find(hasItemLists) : undefined);
  if (!answer) {
    throw new AgentError(
      'model-error',
      'The model did not answer with whole JSON that lists entities or relationships. Choose a stronger background model, or raise its maximum output tokens.',
    );
  }
  const dropped: DroppedItem[] = [];
  return { items: parseItems(answer, (item) => dropped.push(item)), dropped };
}
