import { sql } from 'kysely';
import { groupOfSession } from '../../common/ids';
import type { Engine } from '../../storage/engine';
import { oneOf } from '../../storage/one-of';
import { prepared } from '../../storage/prepared';
import type { Storage } from '../../storage/storage';
import { type Conversation, eventsTable, type MemoryRef } from '../memory-ref';
import type { RerankCandidate } from '../vectors/meaning';
import { findMessages, type MessageSearch, type Ranking } from './find-messages';
import { rerankKey } from './item-index';
import { messageVectors } from './message-vectors';
import { PASSAGE_CHARS, passageOf, regionOf } from './passage';
import { addPartners, type Wanted, withoutRepeats } from './whole-turns';

/** Room that is left for less than this gets no passage, only a message that is so short. */
const LEAST_PASSAGE_CHARS = 150;
/** With more terms than this, a message may be a megabyte, so it is read by itself. */
const LONG_TERMS = 5_000;
/** Low for most languages, so that the messages which seem to fill a budget do fill it. */
const CHARS_PER_TERM = 6;

export interface RecallQuery extends MessageSearch {
  limit: number;
  /** Characters of text in all results together. */
  budget?: number;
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
  /** These two are set for what was said in a group. */
  groupId?: string;
  userId?: string | null;
}

type EventText = Record<'id' | 'time' | 'session_id' | 'content', string> & { seq: number; user_id: string | null };

const selectTexts = prepared(
  (_db, { seqs }: { seqs: number[] }, engine: Engine, table: 'events') => sql<EventText>`
    select seq, id, time, session_id, user_id, content from ${sql.id(table)} where ${oneOf(engine, 'seq', seqs)}`,
);

async function readEvents(storage: Storage, memory: MemoryRef, messages: Wanted[]): Promise<Map<number, EventText>> {
  const seqs = messages.map(({ seq }) => seq);
  const { rows } = await selectTexts(storage.db, { seqs }, storage, eventsTable(memory));
  return new Map(rows.map((row) => [row.seq, row]));
}

/** What a result takes of the budget beside its text. */
export type Overhead = (message: RecalledMessage) => number;

function toRecalled({ role, name, score }: Wanted, event: EventText): RecalledMessage {
  const { id, time, session_id: sessionId } = event;
  const { text } = JSON.parse(event.content) as { text: string };
  const groupId = groupOfSession(sessionId);
  const inGroup = groupId !== null && { groupId, userId: role === 'user' ? event.user_id : null };
  return { id, role, name, text, time, sessionId, score: Number(score.toPrecision(5)), ...inGroup };
}

/** What does not fit is passed over, since a shorter message further down may. */
async function readWithinBudget(
  storage: Storage,
  memory: MemoryRef,
  wanted: Wanted[],
  weights: Ranking['weights'],
  { limit, budget = Infinity, withPartners }: RecallQuery,
  overheadOf: Overhead,
): Promise<{ taken: Map<number, RecalledMessage>; left: number }> {
  const isLong = ({ parts, length }: Wanted): boolean => parts > 2 || length > LONG_TERMS;
  const events = await readEvents(
    storage,
    memory,
    wanted.filter((message) => !isLong(message)),
  );
  const read = (message: Wanted, event?: EventText): RecalledMessage | undefined => event && toRecalled(message, event);
  const short = new Map(wanted.map((message) => [message, read(message, events.get(message.seq))]));
  const saidIn = (message: Wanted): string => {
    const said = short.get(message);
    return said ? JSON.stringify([said.role, said.name, said.groupId, said.userId, said.text]) : String(message.id);
  };
  const taken = new Map<number, RecalledMessage>();
  let left = budget;
  for (const message of withPartners ? withoutRepeats(wanted, saidIn) : wanted) {
    const mayCutTo = (room: number): boolean => room >= LEAST_PASSAGE_CHARS || (taken.size === 0 && room > '……'.length);
    if (taken.size === limit || (isLong(message) && !mayCutTo(left))) continue;
    const whole = isLong(message)
      ? read(message, (await readEvents(storage, memory, [message])).get(message.seq))
      : short.get(message);
    if (!whole?.text || (whole.text.length > left && !mayCutTo(left))) continue;
    const overhead = overheadOf(whole);
    const room = Math.min(message.chars, left - overhead);
    if (whole.text.length > room && !mayCutTo(room)) continue;
    const text = passageOf(whole.text, weights, room, await regionOf(whole.text, weights, storage.breathe));
    taken.set(message.id, { ...whole, text });
    left -= text.length + overhead;
  }
  return { taken, left };
}

/** The first of the hits, as many as are likely to fill the budget. */
function enoughFor(hits: Wanted[], budget = Infinity): Wanted[] {
  let chars = 0;
  const last = hits.findIndex(({ length }) => (chars += Math.min(length * CHARS_PER_TERM, PASSAGE_CHARS)) >= budget);
  return last < 0 ? hits : hits.slice(0, last + 1);
}

async function recallById(
  storage: Storage,
  request: Conversation & RecallQuery,
  overheadOf: Overhead = () => 0,
): Promise<Map<number, RecalledMessage>> {
  const { memory, limit, budget, withPartners } = request;
  const count = budget === undefined || withPartners ? limit : 2 * limit;
  const { hits, weights } = await findMessages(storage, request, request, count);
  if (hits.length === 0) return new Map();
  const own = hits.map((hit) => Object.assign(hit, { chars: PASSAGE_CHARS }));
  const read = async (some: Wanted[]): ReturnType<typeof readWithinBudget> => {
    const wanted = withPartners ? await addPartners(storage, memory, some) : some;
    return readWithinBudget(storage, memory, wanted, weights, request, overheadOf);
  };
  const first = withPartners ? enoughFor(own, budget) : own;
  const { taken, left } = await read(first);
  return first.length === own.length || left < LEAST_PASSAGE_CHARS ? taken : (await read(own)).taken;
}

/** The caller's earlier messages that bear on the query, best first. */
export async function recall(
  storage: Storage,
  request: Conversation & RecallQuery,
  overheadOf?: Overhead,
): Promise<RecalledMessage[]> {
  return [...(await recallById(storage, request, overheadOf)).values()];
}

/** The best messages, for a reranker to read. */
export async function messagesToRerank(
  storage: Storage,
  request: Conversation & RecallQuery,
): Promise<RerankCandidate[]> {
  return [...(await recallById(storage, request))].map(([id, { name, text }]) => ({
    key: rerankKey(messageVectors, id),
    text: name === null ? text : `${name}: ${text}`,
  }));
}
