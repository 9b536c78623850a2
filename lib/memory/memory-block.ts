import { formatCount } from '../common/limits';
import { promptBlock } from '../common/prompt-block';
import type { MemorySupplied } from './events/event-types';

export type SourceName = 'facts' | 'groupFacts' | 'summary' | 'wishes' | 'graph' | 'recall' | 'documents';

/** Lines that each stand alone, so that a full prompt can keep some of them. */
export interface LineList {
  tag: string;
  intro: string;
  /** The most important first. */
  lines: string[];
  omitted: number;
  /** What the lines that are left out are called. */
  noun: string;
}

/** What a source gives: its text, and what the trace keeps of that. */
export interface Supply {
  text: string;
  supplied: Partial<MemorySupplied>;
  /** The text's lines, and the count in `supplied` that follows them. Without it, the text goes whole or not at all. */
  list?: LineList & { countedAs: 'facts' | 'groupFacts' };
  /** The documents that the text quotes, for `msg.agent.sources`. */
  citations?: { name: string; heading: string | null; page: number | null; url: string | null }[];
  /** The shorter and longer forms that the text's lines take with other room. They are as true. */
  wordings?: string[];
  warnings?: string[];
}

/** A supply with its source's place in the prompt. It is plain data, so the main thread needs no source's code. */
export interface MemoryBlock extends Supply {
  source: SourceName;
  order: number;
  label: string;
  priority: number;
  followsMessage: boolean;
}

export function listText({ tag, intro, lines, omitted, noun }: LineList): string {
  const note = omitted > 0 ? [`(${formatCount(omitted)} ${noun} are left out.)`] : [];
  // Sorted, so that a new line leaves the text before it as it was, for providers' prompt caches.
  return promptBlock(tag, intro, [...lines.toSorted(), ...note]);
}

/** The block with `chars` fewer characters, or null when nothing of it can stay. */
export function shortenBlock(block: MemoryBlock, chars: number): MemoryBlock | null {
  if (!block.list?.lines.length) return null;
  const lines = [...block.list.lines];
  for (let over = chars; over > 0 && lines.length > 0;) over -= (lines.pop() ?? '').length + 1;
  const list = { ...block.list, lines, omitted: block.list.omitted + block.list.lines.length - lines.length };
  return { ...block, list, text: listText(list), supplied: { ...block.supplied, [list.countedAs]: lines.length } };
}

export function joinTexts(texts: string[]): string {
  return texts.filter(Boolean).join('\n\n');
}

export function textOfBlocks(blocks: MemoryBlock[]): string {
  return joinTexts(blocks.map(({ text }) => text));
}

/** What the trace says of these blocks together. */
export function suppliedBy(blocks: MemoryBlock[], historyMessages: number): MemorySupplied {
  const total: Record<string, unknown> = { facts: 0, summary: false, historyMessages, graphs: [], recalled: [] };
  for (const [name, value] of blocks.flatMap(({ supplied }) => Object.entries(supplied))) {
    const before = total[name];
    total[name] = Array.isArray(before) ? before.concat(value) : value;
  }
  return total as unknown as MemorySupplied;
}
