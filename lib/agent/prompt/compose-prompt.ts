import type { ModelMessage } from 'ai';
import { formatCount } from '../../common/limits';
import type { MemorySupplied } from '../../memory/events/event-types';
import { joinTexts, type MemoryBlock, shortenBlock, suppliedBy, textOfBlocks } from '../../memory/memory-block';

export interface PromptParts {
  instruction: string;
  memory: MemoryBlock[];
  /** Whole turns, oldest first. */
  history: ModelMessage[][];
  current: ModelMessage[];
  now: Date;
  maxChars: number;
}

export interface Prompt {
  system: string;
  messages: ModelMessage[];
  /** How many of the latest turns are in `messages`. */
  turns: number;
  supplied: MemorySupplied;
  warnings: string[];
}

let clock: Intl.DateTimeFormat | undefined;

function dateLine(now: Date): string {
  clock ??= new Intl.DateTimeFormat('en-US', { weekday: 'long', timeZoneName: 'longOffset' });
  const local = new Date(now.getTime() - now.getTimezoneOffset() * 60_000).toISOString();
  const [weekday, , offset] = clock.formatToParts(now).map((part) => part.value);
  const zone = clock.resolvedOptions().timeZone;
  return `Current date and time: ${weekday}, ${local.slice(0, 10)} ${local.slice(11, 16)} (${zone}, ${offset}).`;
}

function charsOf(messages: ModelMessage[]): number {
  return messages.reduce(
    (sum, { content }) => sum + (typeof content === 'string' ? content : JSON.stringify(content)).length,
    0,
  );
}

/** Takes memory away, the least important first, until `excess` characters are gone. Returns what it touched. */
function shed(memory: MemoryBlock[], excess: number): { memory: MemoryBlock[]; dropped: string[] } {
  const allowed = textOfBlocks(memory).length - excess;
  let kept = memory;
  const dropped = new Set<string>();
  for (let over = excess; over > 0 && kept.length > 0; over = textOfBlocks(kept).length - allowed) {
    // Of equals the last, so that shared graphs go before the agent's own.
    const least = kept.reduce((lowest, block) => (block.priority <= lowest.priority ? block : lowest));
    kept = kept.flatMap((block) => (block === least ? (shortenBlock(block, over) ?? []) : block));
    dropped.add(least.label);
  }
  return { memory: kept, dropped: [...dropped] };
}

/** One system message and the conversation, within `maxChars` unless the instruction and current turn alone exceed it. */
export function composePrompt(parts: PromptParts): Prompt {
  const { instruction, current, maxChars } = parts;
  const date = dateLine(parts.now);
  const systemOf = (memory: MemoryBlock[]): string => joinTexts([instruction, textOfBlocks(memory), date]);
  let system = systemOf(parts.memory);
  const sizes = parts.history.map(charsOf);
  let excess = sizes.reduce((sum, size) => sum + size, system.length + charsOf(current)) - maxChars;

  let first = 0;
  while (excess > 0 && first < sizes.length) excess -= sizes[first++] ?? 0;
  const { memory, dropped } = excess > 0 ? shed(parts.memory, excess) : { memory: parts.memory, dropped: [] };
  if (dropped.length > 0) system = systemOf(memory);
  if (first > 0) dropped.unshift('the oldest history');

  const warnings: string[] = [];
  if (dropped.length > 0 || excess > 0) {
    const effect =
      dropped.length > 0 ? `Left out: ${dropped.join(', ')}` : 'The current turn is sent whole all the same';
    warnings.push(
      `The prompt exceeds the model's limit of ${formatCount(maxChars)} characters. ${effect}. Raise maxPromptChars, or choose a shorter context.`,
    );
  }
  const history = parts.history.slice(first).flat();
  return {
    system,
    messages: [...history, ...current],
    turns: parts.history.length - first,
    warnings,
    supplied: suppliedBy(memory, history.filter(({ content }) => typeof content === 'string').length),
  };
}
