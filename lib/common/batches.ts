import { setImmediate } from 'node:timers/promises';

export function* batchesOf<T>(items: readonly T[], size: number): Generator<T[]> {
  for (let start = 0; start < items.length; start += size) yield items.slice(start, start + size);
}

/** `map`, which lets other work through after every `size` items. */
export async function mapInBatches<T, U>(
  items: readonly T[],
  size: number,
  each: (item: T, index: number) => U,
): Promise<U[]> {
  const results: U[] = [];
  for (const [index, item] of [...items].entries()) {
    if (index > 0 && index % size === 0) await setImmediate();
    results.push(each(item, index));
  }
  return results;
}
