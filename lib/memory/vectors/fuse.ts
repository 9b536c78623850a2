import type { Meaning } from './meaning';

/** What the nearest in meaning counts, beside the best by words. */
const MEANING_WEIGHT = 0.8;
/** The higher, the less a first place counts over a tenth, when the reranker's order is joined with ours. */
const RANK_DAMPING = 10;

/** One score from the scores by words, on any scale, and the closeness in meaning, from 0 to 1. */
export function fuse<Item>(
  byWords: ReadonlyMap<Item, number>,
  closeness: ReadonlyMap<Item, number>,
): Map<Item, number> {
  const scores = new Map(byWords);
  const best = [...byWords.values()].reduce((most, score) => Math.max(most, score), 0) || 1;
  for (const [item, close] of closeness) scores.set(item, (scores.get(item) ?? 0) + MEANING_WEIGHT * best * close);
  return scores;
}

/**
 * Reorders those of the hits that the reranker read, among their own places and scores. Its scores have no common
 * scale, and it knows nothing of dates, speakers or neighbours, so its order is joined with ours.
 */
export function applyReranking<Hit extends { score: number }>(
  bestFirst: Hit[],
  keyOf: (hit: Hit) => string,
  meaning: Meaning | undefined,
): Hit[] {
  if (!meaning?.reranked) return bestFirst;
  const ranks = new Map(meaning.reranked.map((key, rank) => [key, rank]));
  const reordered = bestFirst
    .filter((hit) => ranks.has(keyOf(hit)))
    .map((hit, own) => ({ hit, joint: 1 / (RANK_DAMPING + own) + 1 / (RANK_DAMPING + (ranks.get(keyOf(hit)) ?? 0)) }))
    .sort((a, b) => a.joint - b.joint);
  return bestFirst.map((hit) => (ranks.has(keyOf(hit)) ? { ...(reordered.pop()?.hit ?? hit), score: hit.score } : hit));
}
