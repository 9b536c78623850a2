import { type MemoryBlock, shortenBlock, textOfBlocks } from '../../memory/memory-block';

/** Takes memory away, the least important first, until `excess` characters are gone. Returns what it touched. */
export function shed(memory: MemoryBlock[], excess: number): { memory: MemoryBlock[]; dropped: string[] } {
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
