import { topKeys } from '../../common/collections';
import { fuse } from '../vectors/fuse';
import { type Matches, roughScores, wordScores } from './bm25';
import { documentKey } from './index-keys';
import type { Period } from './named-period';
import { type Place, PlaceScores } from './place-scores';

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

export interface Candidate extends Place {
  id: number;
  length: number;
  repeats: string;
  time: string;
}

/** What a query tells of the messages that it asks for. */
export interface Clues {
  matches: Matches;
  period: Period | null;
  /** By message id. Empty with no embedding model. */
  closeness: ReadonlyMap<string, number>;
}

/** The keys of the best messages by what the index alone knows. Of equals, the newest. */
export function shortlist(matches: Matches, periodKeys: number[], count: number): number[] {
  const scores = roughScores(matches);
  for (const key of periodKeys) scores.set(key, (scores.get(key) ?? 0) * BOOST.namedPeriod + PERIOD_ALONE);
  return topKeys(scores, count);
}

/** What each message scores by itself: by its words, its day and its meaning. */
function ownScores(candidates: Candidate[], { matches, period, closeness }: Clues): Map<Candidate, number> {
  const byWords = wordScores(new Map(candidates.map((candidate) => [documentKey(candidate), candidate])), matches);
  const byMeaning = new Map<Candidate, number>();
  for (const candidate of candidates) {
    if (period?.includes(candidate.time)) byWords.set(candidate, (byWords.get(candidate) ?? 0) + PERIOD_ALONE);
    const close = closeness.get(String(candidate.id));
    if (close) byMeaning.set(candidate, close);
  }
  return fuse(byWords, byMeaning);
}

/** Each message's own score, what its neighbours lend it, and how well its session matches. */
export function scorePlaces(candidates: Candidate[], clues: Clues): PlaceScores {
  const { period } = clues;
  const own = ownScores(candidates, clues);
  const bestOfSession = new Map<number, number>();
  for (const [{ session_scope }, score] of own) {
    bestOfSession.set(session_scope, Math.max(bestOfSession.get(session_scope) ?? 0, score));
  }
  const best = Math.max(...bestOfSession.values());
  const scores = new PlaceScores();
  for (const [{ session_scope, place, length, time }, score] of own) {
    if (score === 0) continue;
    const sessionBoost = 1 + (BOOST.session * (bestOfSession.get(session_scope) ?? 0)) / best;
    const boosted = score * sessionBoost * (period?.includes(time) ? BOOST.namedPeriod : 1);
    const lent = 1 / (1 + (length / SELF_CONTAINED_TERMS) ** 2);
    scores.add(session_scope, place, boosted);
    for (const { offset, share } of NEIGHBOURS) scores.add(session_scope, place + offset, boosted * share * lent);
  }
  return scores;
}
