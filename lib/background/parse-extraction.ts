import { jsonrepair } from 'jsonrepair';
import { AgentError } from '../common/agent-error';
import { isRecord } from '../common/json';
import { jsonCandidatesIn } from '../common/json-in-text';
import { hasItemLists, parseItems } from '../graph/parse-items';
import type { DroppedItem, GraphItems } from '../graph/types';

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

/** Small models wrap their JSON in prose and fences, and leave stray commas in it. */
export function parseExtraction(text: string): { items: GraphItems; dropped: DroppedItem[] } {
  const candidates = jsonCandidatesIn(text);
  const isAnswer = (value: unknown): value is Record<string, unknown> =>
    hasItemLists(value) || (isRecord(value) && Object.keys(value).length === 0);
  const answer =
    candidates.map((candidate) => parsed(candidate, String)).find(isAnswer) ??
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
