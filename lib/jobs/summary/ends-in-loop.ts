import { deflateRawSync } from 'node:zlib';

const TAIL_CHARS = 1_000;
/** Prose in any script packs to no less than a third, and a list of like lines to about a fifth. */
const LEAST_PACKED_SHARE = 1 / 6;

/** Whether a model has got stuck saying the same again and again, as small ones do. */
export function endsInLoop(text: string): boolean {
  const tail = Buffer.from(text.slice(-TAIL_CHARS));
  return deflateRawSync(tail).length < tail.length * LEAST_PACKED_SHARE;
}
