import { jsonrepair } from 'jsonrepair';
import { AgentError } from '../../common/agent-error';
import { isRecord } from '../../common/json';
import { afterReasoning, jsonCandidatesIn } from '../../common/json-in-text';
import { hasItemLists, parseItems } from '../../graph/model/parse-items';
import type { DroppedItem, GraphItems } from '../../graph/model/types';
import { listsOf, withOurWords } from './other-shapes';

const MAX_REPAIRED_CHARS = 100_000;
const MAX_WRAPPERS = 2;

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

/** The lists, also from inside wrappers such as `{ "memory_extraction": … }` or a list of one. */
function listsIn(value: unknown, wrappersLeft = MAX_WRAPPERS): Record<string, unknown> | undefined {
  const own = withOurWords(value);
  if (hasItemLists(own)) return own;
  if (wrappersLeft === 0) return undefined;
  if (Array.isArray(value)) return value.length === 1 ? listsIn(value[0], 0) : undefined;
  const inner = isRecord(value) ? Object.values(value) : [];
  const wrapped = inner.map((each) => listsIn(each, wrappersLeft - 1)).find(Boolean);
  return wrapped ?? (inner.length === 1 && wrappersLeft === MAX_WRAPPERS ? listsOf(inner[0]) : undefined);
}

function answerIn(text: string): Record<string, unknown> | undefined {
  const candidates = jsonCandidatesIn(text);
  const values = candidates.map((candidate) => parsed(candidate, String));
  // Only the whole text or a whole fence: a list within may be a piece of an answer that was cut off.
  const wholes = [text, text.split('```')[1]?.replace(/^json/i, '') ?? ''].map((whole) => parsed(whole, String));
  const repaired = (): unknown[] => (isWhole(text) ? candidates.map((each) => parsed(each, jsonrepair)) : []);
  return (
    wholes.map((whole) => listsIn(whole) ?? listsOf(whole)).find(Boolean) ??
    values.map((value) => listsIn(value)).find(Boolean) ??
    values.filter(isRecord).find((value) => Object.keys(value).length === 0) ??
    repaired()
      .map((value) => listsIn(value))
      .find(Boolean)
  );
}

/** Small models wrap their JSON in reasoning, prose and fences, and leave stray commas in it. */
export function parseExtraction(text: string): { items: Required<GraphItems>; dropped: DroppedItem[] } {
  const answer = answerIn(afterReasoning(text));
  if (!answer) {
    throw new AgentError(
      'model-error',
      'The model did not answer with whole JSON that lists entities or relationships. Choose a stronger background model, or raise its maximum output tokens.',
    );
  }
  const dropped: DroppedItem[] = [];
  return { items: parseItems(answer, (item) => dropped.push(item)), dropped };
}
