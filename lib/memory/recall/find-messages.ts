import { sql } from 'kysely';
import { distinct, getOrSet } from '../../common/collections';
import type { Engine } from '../../storage/engine';
import { oneOf } from '../../storage/one-of';
import { prepared } from '../../storage/prepared';
import type { Storage } from '../../storage/storage';
import { holderOf, readsGroups } from '../audience';
import type { Place } from './place-scores';
import { turnsOfUser } from './turns-of-user';
import type { Conversation } from '../memory-ref';
import { closestItems } from '../vectors/closest-items';
import { applyReranking } from '../vectors/fuse';
import type { Meaning } from '../vectors/meaning';
import { idOf } from './index-keys';
import { rerankKey } from './item-index';
import { openScopes } from './message-scopes';
import { messageVectors } from './message-vectors';
import { periodIn } from './named-period';
import { queryTermsOf } from './query-terms';
import { type Candidate, scorePlaces, shortlist } from './rank-messages';
import { type Speaker, speakerBoostFor } from './speaker-boost';
import { findKeys, findMatches } from './word-index';

const MAX_MATCHES_PER_DAY = 200;
const SHORTLIST = 100;
/** The speaker is known only of the finalists, and may lift one from this far below the last result. */
const SPARE_FINALISTS = 30;

export interface MessageSearch {
  query: string;
  meaning?: Meaning;
  /** Turns that the model can see anyway. */
  excludeRunIds?: string[];
}

/** A row of `_am_messages`. */
export interface IndexedMessage extends Place, Speaker {
  id: number;
  seq: number;
  run_id: string;
  time: string;
  user_scope: number | null;
  length: number;
  parts: number;
}

export type Hit = IndexedMessage & { score: number };

export interface Ranking {
  /** The best hits, best first. Only about as many are read, and only once. */
  best(count: number): Promise<Hit[]>;
  /** In terms, of all the messages that were searched. */
  averageLength: number;
  /** What each term of the query weighs, for choosing passages. */
  weights: Map<string, number>;
}

export const INDEXED_COLUMNS = sql`_am_messages.id, seq, run_id, time, role, name, session_scope, user_scope, place, length, parts`;

const selectCandidates = prepared(
  (_db, { ids }: { ids: number[] }, engine: Engine) => sql<Candidate & { run_id: string }>`
    select id, session_scope, place, run_id, time, length, repeats from _am_messages
    where ${oneOf(engine, 'id', ids)} order by id desc`,
);

const selectPlaces = prepared(
  (_db, { placeKeys }: { placeKeys: string[] }, engine: Engine) => sql<IndexedMessage>`
    select ${INDEXED_COLUMNS} from ${engine.list(placeKeys)} cross join _am_messages
    where session_scope = ${engine.listedNumber(0)} and place = ${engine.listedNumber(1)}
    order by seq desc`,
);

async function readPlaces(storage: Storage, places: Place[]): Promise<IndexedMessage[]> {
  const placeKeys = places.map(({ session_scope, place }) => `[${session_scope},${place}]`);
  return (await selectPlaces(storage.db, { placeKeys }, storage)).rows;
}

/** Around the matches in short sessions most places are empty, and those must not crowd out weaker matches. */
async function readFinalists(
  storage: Storage,
  bestFirst: Place[],
  count: number,
  mayBeGiven: (message: IndexedMessage) => boolean,
): Promise<IndexedMessage[]> {
  const first = count + SPARE_FINALISTS;
  const found = (await readPlaces(storage, bestFirst.slice(0, first))).filter(mayBeGiven);
  if (found.length >= count || bestFirst.length <= first) return found;
  return [...found, ...(await readPlaces(storage, bestFirst.slice(first))).filter(mayBeGiven)];
}

/** Ranks the messages that the caller may read, without reading their text. Null if none matches. */
export async function findMessages(
  storage: Storage,
  { memory, audience }: Conversation,
  { query, meaning, excludeRunIds }: MessageSearch,
  mostHits: number,
): Promise<Ranking | null> {
  holderOf(audience);
  const scopes = await openScopes(storage, memory, audience.reads);
  if (scopes.length === 0) return null;
  const [terms, period, excluded] = [queryTermsOf(query), periodIn(query), new Set(excludeRunIds)];
  const matches = await findMatches(storage, scopes, terms);
  const weights = new Map(matches.terms.map(({ term, weight }) => [term, weight]));
  const periodKeys = (await findKeys(storage, scopes, period?.dayTerms ?? [], MAX_MATCHES_PER_DAY)).flat();
  const size = Math.max(SHORTLIST, mostHits) + 2 * excluded.size;
  const scopeKeys = scopes.map(({ key }) => key);
  const closeness = await closestItems(storage, messageVectors, scopeKeys, meaning, size);
  const ids = distinct([...shortlist(matches, periodKeys, size).map(idOf), ...[...closeness.keys()].map(Number)]);
  const { rows } = await selectCandidates(storage.db, { ids }, storage);
  const candidates = rows.filter(({ run_id }) => !excluded.has(run_id));
  if (candidates.length === 0) return null;

  const placeScores = scorePlaces(candidates, { matches, period, closeness });
  // Under User scope, a neighbour in the session may be another user's.
  const mayBeGiven = ({ run_id, session_scope, user_scope }: IndexedMessage): boolean =>
    !excluded.has(run_id) && scopes.some(({ id }) => id === session_scope || id === user_scope);
  async function best(count: number): Promise<Hit[]> {
    const finalists = await readFinalists(storage, placeScores.bestFirst(), count, mayBeGiven);
    const runIds = finalists.map(({ run_id }) => run_id);
    const ownRuns = readsGroups(audience) ? await turnsOfUser(storage, memory, runIds, audience.caller.userId) : null;
    const speakerBoost = speakerBoostFor(query, [...terms.keys()], ownRuns);
    const hits = finalists
      .map((message) => Object.assign(message, { score: placeScores.of(message) * speakerBoost(message) }))
      .sort((a, b) => b.score - a.score);
    return applyReranking(hits, ({ id }) => rerankKey(messageVectors, id), meaning).slice(0, count);
  }
  const ranked = new Map<number, Promise<Hit[]>>();
  return { best: (count) => getOrSet(ranked, count, () => best(count)), averageLength: matches.averageLength, weights };
}
