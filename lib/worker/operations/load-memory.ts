import { headOf } from '../../common/text';
import { graphBlock } from '../../graph/select/graph-block';
import type { GraphRef, Speaker } from '../../graph/model/types';
import { charsOf, type PastTurn, readHistory } from '../../memory/history/history';
import { type PromptFacts, readPromptFacts } from '../../memory/facts/prompt-facts';
import { recall } from '../../memory/recall/recall';
import { recallBlock } from '../../memory/recall/recall-block';
import { readSummary } from '../../memory/history/summary';
import type { Storage } from '../../storage/storage';
import type { Conversation } from './record';

const RECALL_CANDIDATES = 10;
const RECENT_TURNS = 2;
const RECENT_CHARS_PER_MESSAGE = 1_000;

export interface MemoryQuery extends Conversation {
  query: string;
  speaker: Speaker;
  /** Infinity reads all that `chars` allows. */
  history: { messages: number; chars: number };
  /** What the instruction, the message and shared graphs may take of `history.chars`. */
  reservedChars: number;
  withSummary: boolean;
  withRecall: boolean;
  graph: GraphRef | null;
  budget: number;
}

export interface TurnMemory {
  facts: PromptFacts;
  summary: string;
  history: PastTurn[];
  /** What was said last, which tells the graphs who "she" or "it" may be. */
  recentText: string;
  graph: Awaited<ReturnType<typeof graphBlock>> | null;
  recalled: ReturnType<typeof recallBlock> | null;
}

function recentTextOf(history: PastTurn[]): string {
  return history
    .slice(-RECENT_TURNS)
    .flatMap(({ events }) => events)
    .flatMap(({ content }) => ('text' in content ? [headOf(content.text, RECENT_CHARS_PER_MESSAGE)] : []))
    .join('\n');
}

/** The turns that surely fit the prompt. Those that its limit may cut are left for recall to find. */
function runsWithin(history: PastTurn[], room: number): string[] {
  let left = room;
  return history.toReversed().flatMap((turn) => ((left -= charsOf(turn)) >= 0 ? [turn.runId] : []));
}

export async function loadMemory(storage: Storage, request: MemoryQuery): Promise<TurnMemory> {
  const { db } = storage;
  const { memory, caller, query, speaker, graph, budget } = request;
  const facts = await readPromptFacts(db, memory, caller);
  const summary = request.withSummary ? await readSummary(db, memory, caller) : null;
  const history = await readHistory(db, memory, caller, { ...request.history, after: summary?.position ?? 0 });
  const recentText = recentTextOf(history);
  const ownGraph = graph && (await graphBlock(storage, { graph, speaker, query, recentText, budget }));
  const taken = [...facts.lines, summary?.text, ownGraph?.text].join('\n').length + budget + request.reservedChars;
  const excludeRunIds = request.withRecall ? runsWithin(history, request.history.chars - taken) : [];
  const found = request.withRecall
    ? await recall(storage, memory, caller, { query, limit: RECALL_CANDIDATES, budget, excludeRunIds })
    : null;
  return {
    facts,
    summary: summary?.text ?? '',
    history,
    recentText,
    graph: ownGraph,
    recalled: found && recallBlock(found, budget),
  };
}
