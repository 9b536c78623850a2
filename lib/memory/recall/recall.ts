import { sql } from 'kysely';
import { topKeys } from '../../common/collections';
import { oneOf } from '../../storage/one-of';
import type { Storage } from '../../storage/storage';
import { type Audience, holderOf } from '../audience';
import { eventsTable, type MemoryRef } from '../memory-ref';
import { messageIdOf, scopeKey, tokenOf } from './index-keys';
import { type Period, periodIn } from './named-period';
import { PASSAGE_CHARS, passageOf } from './passage';
import { queryTermsOf } from './query-terms';
import {
  type Candidate,
  type Matches,
  type Place,
  placeKey,
  scorePlaces,
  shortlist,
  termWeight,
} from './rank-messages';
import { type Speaker, speakerBoostFor } from './speaker-boost';

/** A term in more messages than this says little, so only its newest are read. */
const MAX_MATCHES_PER_TERM = 1_000;
const MAX_MATCHES_PER_DAY = 200;
const SHORTLIST = 100;
const FINALISTS_PER_RESULT = 3;

export interface RecallQuery {
  query: string;
  limit: number;
  /** Characters of text in all results together. */
  budget?: number;
  /** Turns that the model can see anyway. */
  excludeRunIds?: string[];
}

export interface RecalledMessage {
  id: string;
  role: 'user' | 'assistant';
  name: string | null;
  text: string;
  time: string;
  sessionId: string;
  score: number;
}

interface Scope {
  id: number;
  messages: number;
  length: number;
}

async function scopeOf({ db }: Storage, memory: MemoryRef, audience: Audience): Promise<Scope | undefined> {
  const { scope, id } = holderOf(audience);
  const key = scopeKey(memory, scope, id);
  return (await sql<Scope>`select id, messages, length from _am_scopes where key = ${key}`.execute(db)).rows[0];
}

async function findMatches(storage: Storage, scope: Scope, terms: string[], period: Period | null): Promise<Matches> {
  const find = (wanted: string[], limit: number): Promise<number[][]> =>
    storage.textIndex.find(
      wanted.map((term) => tokenOf(scope.id, term)),
      limit,
    );
  const found = await find(terms, MAX_MATCHES_PER_TERM);
  return {
    terms: terms.map((term, index) => {
      const keys = found[index] ?? [];
      const withTerm = keys.length < MAX_MATCHES_PER_TERM ? keys.length : Math.max(keys.length, scope.messages / 10);
      return { term, keys, weight: termWeight(scope.messages, withTerm) };
    }),
    periodKeys: period ? (await find(period.dayTerms, MAX_MATCHES_PER_DAY)).flat() : [],
    averageLength: Math.max(1, scope.length / scope.messages),
  };
}

async function readCandidates(storage: Storage, keys: number[]): Promise<(Candidate & { run_id: string })[]> {
  const { rows } = await sql<Candidate & { run_id: string }>`
    select id, session_scope, place, run_id, time, length, repeats from _am_messages
    where ${oneOf(storage, 'id', keys.map(messageIdOf))} order by id desc`.execute(storage.db);
  return rows;
}

type Finalist = Place & Speaker & { seq: number; run_id: string; user_scope: number | null };

async function readFinalists(storage: Storage, placeKeys: string[]): Promise<Finalist[]> {
  const part = (index: number): ReturnType<typeof sql> =>
    sql.raw(storage.kind === 'sqlite' ? `list.value ->> ${index}` : `(list.value::json ->> ${index})::bigint`);
  const { rows } = await sql<Finalist>`
    select seq, run_id, role, name, session_scope, user_scope, place from ${storage.list(placeKeys)} cross join _am_messages
    where session_scope = ${part(0)} and place = ${part(1)} order by seq desc`.execute(storage.db);
  return rows;
}

async function readMessages(
  storage: Storage,
  memory: MemoryRef,
  scores: Map<number, number>,
): Promise<RecalledMessage[]> {
  type Row = Record<'id' | 'time' | 'session_id' | 'method' | 'content', string> & { seq: number };
  const { rows } = await sql<Row>`select seq, id, time, session_id, method, content from ${sql.id(eventsTable(memory))}
    where ${oneOf(storage, 'seq', [...scores.keys()])} order by seq desc`.execute(storage.db);
  const messages = rows.map(({ seq, id, time, session_id: sessionId, method, content }): RecalledMessage => {
    const { text, name = null } = JSON.parse(content) as { text: string; name?: string };
    const score = Number((scores.get(seq) ?? 0).toPrecision(5));
    return { id, role: method === 'agent.request' ? 'user' : 'assistant', name, text, time, sessionId, score };
  });
  return messages.sort((a, b) => b.score - a.score);
}

/** What does not fit is passed over, since a shorter message further down may. */
function withinBudget(
  messages: RecalledMessage[],
  matches: Matches,
  { limit, budget = Infinity }: RecallQuery,
): RecalledMessage[] {
  const weights = new Map(matches.terms.map(({ term, weight }) => [term, weight]));
  const taken: RecalledMessage[] = [];
  let left = budget;
  for (const message of messages) {
    const room = Math.min(PASSAGE_CHARS, budget);
    if (taken.length === limit || Math.min(message.text.length, room) > left) continue;
    const text = passageOf(message.text, weights, room);
    if (text.length > left) continue;
    taken.push({ ...message, text });
    left -= text.length;
  }
  return taken;
}

/** The caller's earlier messages that bear on the query, best first. */
export async function recall(
  storage: Storage,
  memory: MemoryRef,
  audience: Audience,
  request: RecallQuery,
): Promise<RecalledMessage[]> {
  const { query, limit, budget } = request;
  const scope = await scopeOf(storage, memory, audience);
  if (!scope) return [];
  const [terms, period] = [queryTermsOf(query), periodIn(query)];
  const matches = await findMatches(storage, scope, terms, period);
  const excluded = new Set(request.excludeRunIds);
  const keys = shortlist(matches, Math.max(SHORTLIST, limit) + 2 * excluded.size);
  const candidates = (await readCandidates(storage, keys)).filter(({ run_id }) => !excluded.has(run_id));
  if (candidates.length === 0) return [];

  const placeScores = scorePlaces(candidates, matches, period);
  const finalists = await readFinalists(storage, topKeys(placeScores, (limit + 2) * FINALISTS_PER_RESULT));
  const speakerBoost = speakerBoostFor(query, terms);
  const scores = new Map<number, number>();
  for (const finalist of finalists) {
    // Under User scope, a neighbour in the session may be another user's.
    if (excluded.has(finalist.run_id) || ![finalist.session_scope, finalist.user_scope].includes(scope.id)) continue;
    scores.set(finalist.seq, (placeScores.get(placeKey(finalist)) ?? 0) * speakerBoost(finalist));
  }
  const best = topKeys(scores, budget === undefined ? limit : 2 * limit);
  const messages = await readMessages(storage, memory, new Map(best.map((seq) => [seq, scores.get(seq) ?? 0])));
  return withinBudget(messages, matches, request);
}
