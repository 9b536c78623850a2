import { sql } from 'kysely';
import { distinct } from '../../common/collections';
import { oneOf } from '../../storage/one-of';
import type { Storage } from '../../storage/storage';
import { type Conversation, eventsTable, type MemoryRef } from '../memory-ref';
import type { RerankCandidate } from '../vectors/meaning';
import {
  findMessages,
  INDEXED_COLUMNS,
  type IndexedMessage,
  messageKey,
  type MessageSearch,
  type Ranking,
} from './find-messages';
import { PASSAGE_CHARS, passageOf, regionOf } from './passage';

/** The other half of a hit's turn is only its context. */
const PARTNER_CHARS = 300;
/** Room that is left for less than this gets no passage, only a message that is so short. */
const LEAST_PASSAGE_CHARS = 150;
/** With more terms than this, a message may be a megabyte, so it is read by itself. */
const LONG_TERMS = 5_000;

export interface RecallQuery extends MessageSearch {
  limit: number;
  /** Characters of text in all results together. */
  budget?: number;
  /** What each result takes of the budget beside its name and text. */
  overhead?: number;
  /** Each hit is followed by the message that it answers, or that answers it. */
  withPartners?: boolean;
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

type Wanted = Ranking['hits'][number] & { chars: number };
type EventText = Record<'id' | 'time' | 'session_id' | 'content', string> & { seq: number };

async function addPartners(storage: Storage, memory: MemoryRef, hits: Wanted[]): Promise<Wanted[]> {
  const { rows } = await sql<IndexedMessage>`select ${INDEXED_COLUMNS} from _am_messages
    where ${oneOf(storage, 'run_id', distinct(hits.map((hit) => hit.run_id)))} and store = ${memory.eventsStore}`.execute(
    storage.db,
  );
  const wanted = new Map<number, Wanted>();
  for (const hit of hits) {
    if (!wanted.has(hit.id)) wanted.set(hit.id, hit);
    const partner = rows.find(
      (row) => row.run_id === hit.run_id && row.session_scope === hit.session_scope && row.id !== hit.id,
    );
    if (!partner || wanted.has(partner.id)) continue;
    const matchesToo = hits.some(({ id, score }) => id === partner.id && score >= hit.score / 2);
    wanted.set(partner.id, { ...partner, score: hit.score, chars: matchesToo ? PASSAGE_CHARS : PARTNER_CHARS });
  }
  return [...wanted.values()];
}

async function readEvents(storage: Storage, memory: MemoryRef, messages: Wanted[]): Promise<Map<number, EventText>> {
  const seqs = messages.map(({ seq }) => seq);
  const { rows } = await sql<EventText>`select seq, id, time, session_id, content from ${sql.id(eventsTable(memory))}
    where ${oneOf(storage, 'seq', seqs)}`.execute(storage.db);
  return new Map(rows.map((row) => [row.seq, row]));
}

/** What does not fit is passed over, since a shorter message further down may. */
async function readWithinBudget(
  storage: Storage,
  memory: MemoryRef,
  wanted: Wanted[],
  weights: Ranking['weights'],
  { limit, budget = Infinity, overhead = 0 }: RecallQuery,
): Promise<Map<number, RecalledMessage>> {
  const isLong = ({ parts, length }: Wanted): boolean => parts > 2 || length > LONG_TERMS;
  const events = await readEvents(
    storage,
    memory,
    wanted.filter((message) => !isLong(message)),
  );
  const taken = new Map<number, RecalledMessage>();
  let left = budget;
  for (const message of wanted) {
    const { seq, role, name } = message;
    const room = Math.min(message.chars, left - overhead - (overhead > 0 ? (name?.length ?? 0) : 0));
    const mayCut = room >= LEAST_PASSAGE_CHARS || (taken.size === 0 && room > '……'.length);
    if (taken.size === limit || (isLong(message) && !mayCut)) continue;
    const event = (isLong(message) ? await readEvents(storage, memory, [message]) : events).get(seq);
    const whole = event && (JSON.parse(event.content) as { text: string }).text;
    if (!whole || (whole.length > room && !mayCut)) continue;
    const text = passageOf(whole, weights, room, await regionOf(whole, weights, storage.breathe));
    const score = Number(message.score.toPrecision(5));
    taken.set(message.id, { id: event.id, role, name, text, time: event.time, sessionId: event.session_id, score });
    left -= text.length + overhead + (overhead > 0 ? (name?.length ?? 0) : 0);
  }
  return taken;
}

async function recallById(
  storage: Storage,
  request: Conversation & RecallQuery,
): Promise<Map<number, RecalledMessage>> {
  const { memory, limit, budget, withPartners } = request;
  const count = budget === undefined || withPartners ? limit : 2 * limit;
  const { hits, weights } = await findMessages(storage, request, request, count);
  if (hits.length === 0) return new Map();
  const wanted = hits.map((hit) => ({ ...hit, chars: PASSAGE_CHARS }));
  return readWithinBudget(
    storage,
    memory,
    withPartners ? await addPartners(storage, memory, wanted) : wanted,
    weights,
    request,
  );
}

/** The caller's earlier messages that bear on the query, best first. */
export async function recall(storage: Storage, request: Conversation & RecallQuery): Promise<RecalledMessage[]> {
  return [...(await recallById(storage, request)).values()];
}

/** The best messages, for a reranker to read. */
export async function messagesToRerank(
  storage: Storage,
  request: Conversation & RecallQuery,
): Promise<RerankCandidate[]> {
  return [...(await recallById(storage, request))].map(([id, { name, text }]) => ({
    key: messageKey(id),
    text: name === null ? text : `${name}: ${text}`,
  }));
}
