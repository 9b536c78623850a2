import { distinct } from '../../../common/collections';
import type { GraphSupplied, MemorySupplied } from '../../../memory/events/event-types';
import type { MemoryBlock } from '../../../memory/memory-block';

/** What stands between a block's tags: its intro, then entries that each stand alone. */
export function linesOf({ text }: MemoryBlock): string[] {
  return text.split('\n').slice(1, -1);
}

/** The lines that these blocks vouch for. */
export function trueLines(blocks: MemoryBlock[]): Set<string> {
  return new Set(blocks.flatMap((block) => [...linesOf(block), ...(block.wordings ?? [])]));
}

function withLines(block: MemoryBlock, lines: string[]): MemoryBlock {
  const all = block.text.split('\n');
  return { ...block, list: undefined, wordings: undefined, text: [all[0], ...lines, all.at(-1)].join('\n') };
}

/** The held blocks with only the lines that `fresh` has too. A block that loses its intro or all entries goes. */
export function confirmed(held: MemoryBlock[], fresh: MemoryBlock[]): MemoryBlock[] {
  return held.flatMap((block) => {
    const known = trueLines(fresh.filter(({ source }) => source === block.source));
    const [intro = '', ...entries] = linesOf(block);
    const kept = entries.filter((line) => known.has(line));
    return known.has(intro) && kept.length > 0 ? withLines(block, [intro, ...kept]) : [];
  });
}

/** The block with its intro and no entries. */
export function introOf(block: MemoryBlock): MemoryBlock {
  return withLines(block, linesOf(block).slice(0, 1));
}

/** The held blocks for the start of the prompt, and what `current` adds to them for its end. */
export function splitByHeld(current: MemoryBlock[], held: MemoryBlock[]): MemoryBlock[] {
  const additions = current.flatMap((block) => {
    const shown = new Set(held.filter(({ source }) => source === block.source).flatMap(linesOf));
    const lines = linesOf(block).filter((line) => !shown.has(line));
    return lines.length > 0 ? { ...withLines(block, lines), followsMessage: true } : [];
  });
  // Facts stand last, because a tool may add one between two calls of a turn.
  return [...held.map((block) => ({ ...block, followsMessage: false })), ...additions.toReversed()];
}

function joinGraphs(graph: GraphSupplied, held: GraphSupplied | undefined): GraphSupplied {
  if (!graph.ids || held?.agentId !== graph.agentId) return graph;
  const both = (kind: keyof typeof graph.ids): string[] =>
    distinct([graph, held].flatMap(({ ids }) => ids?.[kind] ?? []));
  return { ...graph, ids: { entities: both('entities'), relationships: both('relationships'), notes: both('notes') } };
}

/** The trace of a prompt that also has the held blocks. Its counts stay those of what this turn chose. */
export function suppliedWith(supplied: MemorySupplied, held: MemoryBlock[]): MemorySupplied {
  const [heldGraph] = held.flatMap((block) => block.supplied.graphs ?? []);
  return {
    ...supplied,
    graphs: supplied.graphs.map((graph) => joinGraphs(graph, heldGraph)),
    recalled: distinct([...supplied.recalled, ...held.flatMap((block) => block.supplied.recalled ?? [])]),
  };
}
