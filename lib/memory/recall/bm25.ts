import { roughLengthOf } from './index-keys';

const SATURATION = 1.2;
const LENGTH_WEIGHT = 0.6;

export interface Matches {
  /** For each term of the query, its weight and the keys of the items that have it. */
  terms: { term: string; weight: number; keys: number[] }[];
  averageLength: number;
}

export function termWeight(items: number, withTerm: number): number {
  return Math.log(1 + (Math.max(items - withTerm, 0) + 0.5) / (withTerm + 0.5));
}

function frequencyScore(count: number, length: number, { averageLength }: Matches): number {
  return (
    (count * (SATURATION + 1)) / (count + SATURATION * (1 - LENGTH_WEIGHT + (LENGTH_WEIGHT * length) / averageLength))
  );
}

/** By key, from what the index alone knows: enough to choose which items to read. */
export function roughScores(matches: Matches): Map<number, number> {
  const scores = new Map<number, number>();
  for (const { weight, keys } of matches.terms)
    for (const key of keys) scores.set(key, (scores.get(key) ?? 0) + weight);
  // A long item may repeat a term, which is not known yet, so its length counts against it less here.
  scores.forEach((score, key) => scores.set(key, score * Math.sqrt(frequencyScore(1, roughLengthOf(key), matches))));
  return scores;
}

function countIn(repeats: string, term: string): number {
  const at = repeats.indexOf(` ${term}:`);
  return at < 0 ? 1 : parseInt(repeats.slice(at + term.length + 2, at + term.length + 10), 10);
}

/** The BM25 score of each of the items that matches. */
export function wordScores<Item extends { length: number; repeats: string }>(
  byKey: ReadonlyMap<number, Item>,
  matches: Matches,
): Map<Item, number> {
  const scores = new Map<Item, number>();
  for (const { term, weight, keys } of matches.terms) {
    for (const key of keys) {
      const item = byKey.get(key);
      if (!item) continue;
      const score = weight * frequencyScore(countIn(item.repeats, term), item.length, matches);
      scores.set(item, (scores.get(item) ?? 0) + score);
    }
  }
  return scores;
}
