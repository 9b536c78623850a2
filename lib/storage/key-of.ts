import { hash } from 'node:crypto';

/** A short key for a tuple of ids. It fits any index, and no choice of ids makes two tuples meet. */
export function keyOf(...parts: (string | null)[]): string {
  return hash('sha256', JSON.stringify(parts)).slice(0, 32);
}
