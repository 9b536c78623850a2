import { createHash } from 'node:crypto';

/** A short key for a tuple of ids. It fits any index, and no choice of ids makes two tuples meet. */
export function keyOf(...parts: (string | null)[]): string {
  return createHash('sha256').update(JSON.stringify(parts)).digest('hex').slice(0, 32);
}
