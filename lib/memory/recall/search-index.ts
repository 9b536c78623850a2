import { type Insertable, sql } from 'kysely';
import { groupBy } from '../../common/collections';
import { groupOfSession } from '../../common/ids';
import { oneOf } from '../../storage/one-of';
import { prepared } from '../../storage/prepared';
import type { Storage } from '../../storage/storage';
import type { Db, Tables } from '../../storage/tables';
import type { MemoryRef } from '../memory-ref';
import { dropVectors } from '../vectors/vector-store';
import { dayTerm, documentKey, partKey, scopeKey } from './index-keys';
import { partsIn, textOfPart } from './message-parts';
import { messageVectors } from './message-vectors';
import { analyse, type Analysis, entryOf } from './word-index';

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

interface Analysed extends SearchableMessage, Analysis {
  sessionKey: string;
  userKey: string | null;
}

function analyseMessage(memory: MemoryRef, message: SearchableMessage): Analysed {
  const sessionKey = scopeKey(memory, 'session', message.sessionId);
  const userId = groupOfSession(message.sessionId) === null ? message.userId : null;
  const userKey = userId === null ? null : scopeKey(memory, 'user', userId);
  return { ...message, ...analyse(textOfPart(message, 0)), sessionKey, userKey };
}

function totalLength(messages: { length: number }[]): number {
  return messages.reduce((sum, { length }) => sum + length, 0);
}

const upsertScopes = prepared((db, rows: Insertable<Tables['_am_scopes']>[]) =>
  db
    .insertInto('_am_scopes')
    .values(rows)
    .onConflict((conflict) =>
      conflict.column('key').doUpdateSet({
        messages: sql`_am_scopes.messages + excluded.messages`,
        length: sql`_am_scopes.length + excluded.length`,
        added: sql`_am_scopes.added + excluded.added`,
      }),
    )
    .returning(['id', 'key', 'added']),
);

const insertMessages = prepared((db, rows: Insertable<Tables['_am_messages']>[]) =>
  db.insertInto('_am_messages').values(rows).returning(['id', 'seq', 'session_scope', 'user_scope']),
);

/** Counts the messages into their scopes. Returns each scope's id and the place of its first new message. */
async function growScopes(tx: Db, messages: Analysed[]): Promise<Map<string | null, { id: number; place: number }>> {
  // Users before sessions, so that transactions take their row locks in one order.
  const groups = new Map([...groupBy(messages, (m) => m.userKey), ...groupBy(messages, (m) => m.sessionKey)]);
  const rows = [...groups].flatMap(([key, own]) =>
    key === null ? [] : [{ key, messages: own.length, length: totalLength(own), added: own.length }],
  );
  const { rows: scopes } = await upsertScopes(tx, rows);
  return new Map(scopes.map(({ id, key, added }) => [key, { id, place: added - (groups.get(key)?.length ?? 0) }]));
}

/**
 * A message is indexed for its session and for its user, so that recall still works after a change of scope.
 * What is said in a group is the group's alone: its speaker cannot read it after leaving.
 * Of a long one only the first part is, so that no other turn waits for it; the rest joins the backlog.
 */
export async function indexMessages(
  storage: Storage,
  tx: Db,
  memory: MemoryRef,
  given: SearchableMessage[],
): Promise<void> {
  const messages = given.map((message) => analyseMessage(memory, message));
  const scopes = await growScopes(tx, messages);
  const rows = messages.map(({ seq, runId, time, role, name, length, repeats, sessionKey, userKey }) => {
    const session = scopes.get(sessionKey) as { id: number; place: number };
    const where = { session_scope: session.id, user_scope: scopes.get(userKey)?.id ?? null, place: session.place++ };
    return { store: memory.eventsStore, seq, run_id: runId, ...where, time, role, name, length, repeats, parts: 1 };
  });
  const { rows: inserted } = await insertMessages(tx, rows);
  const bySeq = new Map(inserted.map((row) => [row.seq, row]));
  const stored = messages.map((message) => ({ ...message, ...(bySeq.get(message.seq) as (typeof inserted)[number]) }));
  await storage.textIndex.add(
    tx,
    stored.map((m) => entryOf(documentKey(m), [m.session_scope, m.user_scope], [dayTerm(m.time), ...m.terms])),
  );
  const unfinished = stored
    .filter(({ text }) => partsIn(text) > 1)
    .map(({ id, session_scope, user_scope }) => ({ message_id: id, session_scope, user_scope }));
  if (unfinished.length > 0) await tx.insertInto('_am_index_backlog').values(unfinished).execute();
}

function keysOf(message: { id: number; length: number; parts: number }): number[] {
  const key = documentKey(message);
  return [key, ...Array.from({ length: message.parts }, (_, part) => partKey(key, part))];
}

/** Removes the messages of at most 500 runs. */
export async function unindexRuns(storage: Storage, tx: Db, memory: MemoryRef, runIds: string[]): Promise<void> {
  const removed = await tx
    .deleteFrom('_am_messages')
    .where('store', '=', memory.eventsStore)
    .where('run_id', 'in', runIds)
    .returning(['id', 'length', 'parts', 'session_scope', 'user_scope'])
    .execute();
  if (removed.length === 0) return;
  const ids = removed.map(({ id }) => id);
  await storage.textIndex.remove(tx, removed.flatMap(keysOf));
  await tx
    .deleteFrom('_am_index_backlog')
    .where(oneOf(storage, 'message_id', ids))
    .execute();
  await dropVectors(storage, tx, messageVectors.sourceIn(memory), ids.map(String));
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
