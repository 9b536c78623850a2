import { sql } from 'kysely';
import { groupOfSession } from '../../common/ids';
import type { Engine } from '../../storage/engine';
import { oneOf } from '../../storage/one-of';
import { prepared } from '../../storage/prepared';
import type { Storage } from '../../storage/storage';
import { type Conversation, eventsTable, type MemoryRef } from '../memory-ref';
import type { RerankCandidate } from '../vectors/meaning';
import { findMessages, type Hit, type MessageSearch, type Ranking } from './find-messages';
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
/** Hits tend to be shorter than the average message. */
const SPARE_HITS = 1.4;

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

function likelyChars(length: number): number {
  return Math.min(length * CHARS_PER_TERM, PASSAGE_CHARS);
}

/** The first of the hits, if there are enough to fill the budget. */
function enoughOf(hits: Hit[], budget: number): Hit[] | undefined {
  let chars = 0;
  const last = hits.findIndex(({ length }) => (chars += likelyChars(length)) >= budget);
  return last < 0 ? undefined : hits.slice(0, last + 1);
}

async function recallById(
  storage: Storage,
  request: Conversation & RecallQuery,
  overheadOf: Overhead = () => 0,
): Promise<Map<number, RecalledMessage>> {
  const { memory, limit, budget, withPartners, meaning } = request;
  const count = budget === undefined || withPartners ? limit : 2 * limit;
  const ranking = await findMessages(storage, request, request, count);
  if (!ranking) return new Map();
  const read = async (hits: Hit[]): ReturnType<typeof readWithinBudget> => {
    const own = hits.map((hit) => Object.assign(hit, { chars: PASSAGE_CHARS }));
    const wanted = withPartners ? await addPartners(storage, memory, own) : own;
    return readWithinBudget(storage, memory, wanted, ranking.weights, request, overheadOf);
  };
  if (withPartners && budget !== undefined) {
    const likely = Math.ceil((SPARE_HITS * budget) / likelyChars(ranking.averageLength));
    // A reranker may have lifted any of them.
    const few = likely < count && !meaning?.reranked ? await ranking.best(likely) : [];
    const first = enoughOf(few, budget) ?? enoughOf(await ranking.best(count), budget);
    const tried = first && (await read(first));
    if (tried && tried.left < LEAST_PASSAGE_CHARS) return tried.taken;
  }
  return (await read(await ranking.best(count))).taken;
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
