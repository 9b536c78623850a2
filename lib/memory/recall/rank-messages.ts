import { topKeys } from '../../common/collections';
import { documentKey, roughLengthOf } from './index-keys';
import type { Period } from './named-period';

const BM25 = { saturation: 1.2, lengthWeight: 0.6 };
/** A question and its answer seldom use the same words, so a match lends some of its score to those around it. */
const NEIGHBOURS = [
  { offset: -2, share: 0.2 },
  { offset: -1, share: 0.3 },
  { offset: 1, share: 0.45 },
  { offset: 2, share: 0.25 },
];
/** A long message stands by itself: this many terms halve what it lends. */
const SELF_CONTAINED_TERMS = 80;
const BOOST = { session: 0.8, namedPeriod: 2.2 };
/** Enough to bring back a day's messages when only the day is asked for. */
const PERIOD_ALONE = 0.5;

export interface Place {
  session_scope: number;
  place: number;
}

export interface Candidate extends Place {
  id: number;
  length: number;
  repeats: string;
  time: string;
}

export interface Matches {
  /** For each term of the query, its weight and the documents that have it. */
  terms: { term: string; weight: number; keys: number[] }[];
  periodKeys: number[];
  averageLength: number;
}

export function termWeight(messages: number, withTerm: number): number {
  return Math.log(1 + (Math.max(messages - withTerm, 0) + 0.5) / (withTerm + 0.5));
}

function frequencyScore(count: number, length: number, { averageLength }: Matches): number {
  const { saturation, lengthWeight } = BM25;
  return (
    (count * (saturation + 1)) / (count + saturation * (1 - lengthWeight + (lengthWeight * length) / averageLength))
  );
}

/** The best documents by what the index alone knows. Of equals, the newest. */
export function shortlist(matches: Matches, count: number): number[] {
  const scores = new Map<number, number>();
  for (const { weight, keys } of matches.terms)
    for (const key of keys) scores.set(key, (scores.get(key) ?? 0) + weight);
  for (const key of matches.periodKeys) scores.set(key, (scores.get(key) ?? 0) * BOOST.namedPeriod + PERIOD_ALONE);
  // A long message may repeat a term, which is not known yet, so its length counts against it less here.
  for (const [key, score] of scores) scores.set(key, score * Math.sqrt(frequencyScore(1, roughLengthOf(key), matches)));
  return topKeys(scores, count);
}

function countIn(repeats: string, term: string): number {
  const at = repeats.indexOf(` ${term}:`);
  return at < 0 ? 1 : parseInt(repeats.slice(at + term.length + 2, at + term.length + 10), 10);
}

function ownScores(candidates: Candidate[], matches: Matches, period: Period | null): Map<Candidate, number> {
  const byKey = new Map(candidates.map((candidate) => [documentKey(candidate), candidate]));
  const scores = new Map(
    candidates.map((candidate) => [candidate, period?.includes(candidate.time) ? PERIOD_ALONE : 0]),
  );
  for (const { term, weight, keys } of matches.terms) {
    for (const key of keys) {
      const found = byKey.get(key);
      if (!found) continue;
      const score = weight * frequencyScore(countIn(found.repeats, term), found.length, matches);
      scores.set(found, (scores.get(found) ?? 0) + score);
    }
  }
  return scores;
}

export function placeKey({ session_scope, place }: Place): string {
  return `[${session_scope},${place}]`;
}

/** By `placeKey`: each message's own score, what its neighbours lend it, and how well its session matches. */
export function scorePlaces(candidates: Candidate[], matches: Matches, period: Period | null): Map<string, number> {
  const own = ownScores(candidates, matches, period);
  const bestOfSession = new Map<number, number>();
  for (const [{ session_scope }, score] of own) {
    bestOfSession.set(session_scope, Math.max(bestOfSession.get(session_scope) ?? 0, score));
  }
  const best = Math.max(...bestOfSession.values());
  const scores = new Map<string, number>();
  for (const [{ session_scope, place, length, time }, score] of own) {
    if (score === 0) continue;
    const sessionBoost = 1 + (BOOST.session * (bestOfSession.get(session_scope) ?? 0)) / best;
    const boosted = score * sessionBoost * (period?.includes(time) ? BOOST.namedPeriod : 1);
    const lent = 1 / (1 + (length / SELF_CONTAINED_TERMS) ** 2);
    for (const { offset, share } of [{ offset: 0, share: 1 / lent }, ...NEIGHBOURS]) {
      const key = placeKey({ session_scope, place: place + offset });
      scores.set(key, (scores.get(key) ?? 0) + boosted * share * lent);
    }
  }
  return scores;
}
