import { sql } from 'kysely';
import { groupBy } from '../../common/collections';
import { termsOf } from '../../common/words';
import { oneOf } from '../../storage/one-of';
import type { Storage } from '../../storage/storage';
import type { Db } from '../../storage/tables';
import type { MemoryRef } from '../memory-ref';
import { dayTerm, documentKey, scopeKey, tokenOf } from './index-keys';

/** A stored message. `seq` is that of its event. */
export interface SearchableMessage {
  seq: number;
  runId: string;
  sessionId: string;
  userId: string | null;
  time: string;
  role: 'user' | 'assistant';
  name: string | null;
  text: string;
}

interface Analysed extends SearchableMessage {
  counts: Map<string, number>;
  length: number;
  sessionKey: string;
  userKey: string | null;
}

function analyse(memory: MemoryRef, message: SearchableMessage): Analysed {
  const terms = termsOf(`${message.name ?? ''} ${message.text}`);
  const counts = new Map<string, number>();
  for (const term of terms) counts.set(term, (counts.get(term) ?? 0) + 1);
  const sessionKey = scopeKey(memory, 'session', message.sessionId);
  const userKey = message.userId === null ? null : scopeKey(memory, 'user', message.userId);
  return { ...message, counts, length: terms.length, sessionKey, userKey };
}

function totalLength(messages: { length: number }[]): number {
  return messages.reduce((sum, { length }) => sum + length, 0);
}

/** Counts the messages into their scopes. Returns each scope's id and the place of its first new message. */
async function growScopes(tx: Db, messages: Analysed[]): Promise<Map<string | null, { id: number; place: number }>> {
  // Users before sessions, so that transactions take their row locks in one order.
  const groups = new Map([...groupBy(messages, (m) => m.userKey), ...groupBy(messages, (m) => m.sessionKey)]);
  const rows = [...groups].flatMap(([key, own]) =>
    key === null ? [] : [{ key, messages: own.length, length: totalLength(own), added: own.length }],
  );
  const { rows: scopes } = await sql<{ id: number; key: string; added: number }>`
    insert into _am_scopes (key, messages, length, added)
    values ${sql.join(rows.map((row) => sql`(${sql.join(Object.values(row))})`))}
    on conflict (key) do update set messages = _am_scopes.messages + excluded.messages,
      length = _am_scopes.length + excluded.length, added = _am_scopes.added + excluded.added
    returning id, key, added`.execute(tx);
  return new Map(scopes.map(({ id, key, added }) => [key, { id, place: added - (groups.get(key)?.length ?? 0) }]));
}

/** A message is indexed for its session and for its user, so that recall still works after a change of scope. */
export async function indexMessages(
  storage: Storage,
  tx: Db,
  memory: MemoryRef,
  given: SearchableMessage[],
): Promise<void> {
  const messages = given.map((message) => analyse(memory, message));
  const scopes = await growScopes(tx, messages);
  const rows = messages.map(({ seq, runId, time, role, name, length, counts, sessionKey, userKey }) => {
    const session = scopes.get(sessionKey) as { id: number; place: number };
    const repeats = [...counts].map(([term, count]) => (count > 1 ? ` ${term}:${count}` : '')).join('');
    const where = { session_scope: session.id, user_scope: scopes.get(userKey)?.id ?? null, place: session.place++ };
    return { store: memory.eventsStore, seq, run_id: runId, ...where, time, role, name, length, repeats };
  });
  const inserted = await tx.insertInto('_am_messages').values(rows).returning(['id', 'seq']).execute();
  const idBySeq = new Map(inserted.map(({ id, seq }) => [seq, id]));
  const documents = messages.map(({ seq, time, length, counts, sessionKey, userKey }) => {
    const terms = [dayTerm(time), ...counts.keys()];
    const scopeIds = [sessionKey, userKey].flatMap((key) => scopes.get(key)?.id ?? []);
    const tokens = scopeIds.flatMap((id) => terms.map((term) => tokenOf(id, term)));
    return { key: documentKey({ id: idBySeq.get(seq) as number, length }), tokens };
  });
  await storage.textIndex.add(tx, documents);
}

/** Removes the messages of at most 500 runs. */
export async function unindexRuns(storage: Storage, tx: Db, memory: MemoryRef, runIds: string[]): Promise<void> {
  const removed = await tx
    .deleteFrom('_am_messages')
    .where('store', '=', memory.eventsStore)
    .where('run_id', 'in', runIds)
    .returning(['id', 'length', 'session_scope', 'user_scope'])
    .execute();
  if (removed.length === 0) return;
  await storage.textIndex.remove(tx, removed.map(documentKey));
  const groups = [...groupBy(removed, (m) => m.user_scope), ...groupBy(removed, (m) => m.session_scope)];
  const scopeIds: number[] = [];
  for (const [id, own] of groups) {
    if (id === null) continue;
    scopeIds.push(id);
    await sql`update _am_scopes set messages = messages - ${own.length}, length = length - ${totalLength(own)}
      where id = ${id}`.execute(tx);
  }
  await tx
    .deleteFrom('_am_scopes')
    .where(oneOf(storage, 'id', scopeIds))
    .where('messages', '=', 0)
    .execute();
}
