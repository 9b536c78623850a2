import { MAX_PARTS } from './index-keys';

/** The most text that is indexed in one step. Stored indexes depend on it. */
const PART_CHARS = 5_000;
/** A word on the border is whole in the earlier part. */
const OVERLAP_CHARS = 50;

export function partsIn(text: string): number {
  return Math.min(MAX_PARTS, Math.max(1, Math.ceil((text.length - OVERLAP_CHARS) / PART_CHARS)));
}

export function textOfPart({ name, text }: { name?: string | null; text: string }, part: number): string {
  const own = text.slice(part * PART_CHARS, (part + 1) * PART_CHARS + OVERLAP_CHARS);
  return part === 0 ? `${name ?? ''} ${own}` : own;
}
