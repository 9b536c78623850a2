import type { ModelMessage } from 'ai';
import { formatCount } from '../../common/limits';
import type { MemorySupplied } from '../../memory/events/event-types';
import { type MemoryBlock, suppliedBy } from '../../memory/memory-block';
import { charsOfMessages, fitToolResults } from './fit-messages';
import { type Frame, frame } from './frame';
import { alternating, openedWith, type ReplayedTurn } from './replay';
import { shed } from './shed-memory';

/** The share of a prompt that one earlier turn may fill with its tools' results. */
const PAST_RESULTS_SHARE = 1 / 4;
/** The share of its turns that a full prompt gives up at once under `promptCache`, so that its start then stays. */
const SLACK_SHARE = 1 / 3;

export interface PromptParts {
  instruction: string;
  memory: MemoryBlock[];
  /** Oldest first. */
  history: ReplayedTurn[];
  current: ModelMessage[];
  now: Date;
  maxChars: number;
  /** Which setting to change when the prompt does not fit. */
  remedy: string;
  /** Set to lay the prompt out for a server's cache. `startRunId` is the turn with which the last prompt began. */
  cache?: { startRunId: string | undefined };
}

export interface Prompt {
  system: string;
  messages: ModelMessage[];
  /** How many of `messages` the next turn will send again. */
  stableMessages: number;
  /** How many of the latest turns are in `messages`. */
  turns: number;
  chars: number;
  supplied: MemorySupplied;
  warnings: string[];
}

/** The first turn of those that fit when `excess` characters have to go. */
function firstKept(sizes: number[], excess: number, { history, cache }: PromptParts): number {
  let first = 0;
  for (let over = excess; over > 0 && first < sizes.length;) over -= sizes[first++] ?? 0;
  if (first === 0 || !cache) return first;
  const lastStart = history.findIndex(({ runId }) => runId === cache.startRunId);
  return lastStart >= first ? lastStart : first + Math.floor((sizes.length - first) * SLACK_SHARE);
}

/** One system message and the conversation, within `maxChars` unless the instruction and current turn alone exceed it. */
export function composePrompt(parts: PromptParts): Prompt {
  const { instruction, maxChars } = parts;
  const frameOf = (memory: MemoryBlock[]): Frame => frame(instruction, memory, parts.now, parts.cache !== undefined);
  const charsOf = ({ system, preface }: Frame): number => system.length + (preface && `${preface}\n`).length;
  const whole = frameOf(parts.memory);
  const history = parts.history.map(({ messages }) => fitToolResults(messages, maxChars * PAST_RESULTS_SHARE));
  const sizes = history.map(charsOfMessages);
  const sum = (numbers: number[]): number => numbers.reduce((total, size) => total + size, 0);

  // Tools' results get what the rest leaves, and no less than half of the room.
  const room = Math.max(maxChars - charsOf(whole) - sum(sizes), (maxChars - instruction.length) / 2);
  const current = fitToolResults(parts.current, room);
  const overWith = (turns: number[]): number => charsOf(whole) + sum(turns) + charsOfMessages(current) - maxChars;
  const first = firstKept(sizes, overWith(sizes), parts);
  const excess = overWith(sizes.slice(first));
  const { memory, dropped } = excess > 0 ? shed(parts.memory, excess) : { memory: parts.memory, dropped: [] };
  const { system, preface } = dropped.length > 0 ? frameOf(memory) : whole;

  if (first > 0) dropped.unshift('the oldest history');
  if (charsOfMessages(current) < charsOfMessages(parts.current)) dropped.push("the end of a tool's result");
  const effect = dropped.length > 0 ? `Left out: ${dropped.join(', ')}` : 'The current turn is sent whole all the same';
  const past = history.slice(first).flat();
  const latest = openedWith(preface, current);
  const messages = alternating([...past, ...latest]);
  return {
    system,
    messages,
    stableMessages: Math.max(0, messages.length - latest.length),
    turns: history.length - first,
    chars: system.length + charsOfMessages(messages),
    warnings:
      dropped.length > 0 || excess > 0
        ? [
            `The prompt exceeds the model's limit of about ${formatCount(roughly(maxChars))} characters. ${effect}. ${parts.remedy}`,
          ]
        : [],
    supplied: suppliedBy(memory, past.filter(({ content }) => typeof content === 'string').length),
  };
}

/** A limit that is counted from tokens differs from turn to turn, and would make each warning a new one. */
function roughly(count: number): number {
  return Number(count.toPrecision(2));
}
