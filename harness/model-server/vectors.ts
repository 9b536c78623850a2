import { createHash } from 'node:crypto';

const DIMENSIONS = 64;

/** A unit vector of the text's words, so that texts which share words are close. It knows no meaning. */
export function wordVector(text: string): number[] {
  const vector = Array.from({ length: DIMENSIONS }, () => 0);
  for (const word of text.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? [text]) {
    const hash = createHash('sha256').update(word).digest();
    for (const index of vector.keys()) vector[index]! += (hash[index >> 3]! >> (index & 7)) & 1 ? 1 : -1;
  }
  const length = Math.hypot(...vector) || 1;
  return vector.map((value) => value / length);
}

export function wordScores(query: string, documents: string[]): number[] {
  const asked = wordVector(query);
  return documents.map((text) => wordVector(text).reduce((sum, value, index) => sum + value * asked[index]!, 0));
}
