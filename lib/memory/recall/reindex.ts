import { sql } from 'kysely';
import { groupBy } from '../../common/collections';
import { piecesOf } from '../../common/words/pieces';
import { oneOf } from '../../storage/one-of';
import type { Storage } from '../../storage/storage';
import type { Db } from '../../storage/tables';
import { documentKey, partKey } from './index-keys';
import { partsIn, textOfPart } from './message-parts';
import { entryOf } from './word-index';

/** In `_am_meta`, from the migration until the work is done: messages up to this id have no pieces yet. */
const MARK = 'reindex-through';
const STEP = { messages: 100, terms: 3_000 };

interface OldMessage {
  id: number;
  store: string;
  seq: number;
  length: number;
  session_scope: number;
  user_scope: number | null;
}

async function nextMessages(tx: Db, through: number): Promise<OldMessage[]> {
  const { rows } = await sql<OldMessage>`select id, store, seq, length, session_scope, user_scope from _am_messages
    where id <= ${through} and parts = 0 order by id desc limit ${STEP.messages}`.execute(tx);
  let terms = 0;
  return rows.filter(({ length }, index) => (terms += length) <= STEP.terms || index === 0);
}

/** The old entries stay as they are, so a message is found all the while. English needs no more than it has. */
async function addPieces(storage: Storage, tx: Db, store: string, messages: OldMessage[]): Promise<void> {
  if ((await storage.columnsOf(tx, store)).length === 0) return;
  const bySeq = new Map(messages.map((message) => [message.seq, message]));
  const { rows } = await sql<{ seq: number; content: string }>`
    select seq, content from ${sql.id(store)} where ${oneOf(storage, 'seq', [...bySeq.keys()])}`.execute(tx);
  const changes = rows.flatMap(({ seq, content }) => {
    const said = JSON.parse(content) as { name?: string; text: string };
    const [pieces, isLong] = [piecesOf(textOfPart(said, 0)), partsIn(said.text) > 1];
    return pieces.length > 0 || isLong ? [{ ...(bySeq.get(seq) as OldMessage), pieces, isLong }] : [];
  });
  if (changes.length === 0) return;
  const ids = changes.map(({ id }) => id);
  const marked = await tx
    .updateTable('_am_messages')
    .set({ parts: 1 })
    .where(oneOf(storage, 'id', ids))
    .returning('id')
    .execute();
  const kept = changes.filter(({ id }) => marked.some((row) => row.id === id)).sort((a, b) => a.id - b.id);
  await storage.textIndex.add(
    tx,
    kept.map((m) => entryOf(partKey(documentKey(m), 0), [m.session_scope, m.user_scope], m.pieces)),
  );
  const unfinished = kept
    .filter(({ isLong }) => isLong)
    .map(({ id, session_scope, user_scope }) => ({ message_id: id, session_scope, user_scope }));
  if (unfinished.length > 0) await tx.insertInto('_am_index_backlog').values(unfinished).execute();
}

/** Brings a few of the messages that an earlier release indexed up to date, newest first. False when none is left. */
export async function reindexSome(storage: Storage): Promise<boolean> {
  const readMark = (db: Db): Promise<{ value: string } | undefined> =>
    db.selectFrom('_am_meta').select('value').where('key', '=', MARK).executeTakeFirst();
  if (!(await readMark(storage.db))) return false;
  return storage.unsyncedTransaction(async (tx) => {
    await storage.lock(tx, MARK);
    const messages = await nextMessages(tx, Number((await readMark(tx))?.value ?? 0));
    for (const [store, own] of groupBy(messages, (message) => message.store)) await addPieces(storage, tx, store, own);
    const last = messages.at(-1);
    if (last) await sql`update _am_meta set value = ${String(last.id - 1)} where key = ${MARK}`.execute(tx);
    else await tx.deleteFrom('_am_meta').where('key', '=', MARK).execute();
    return last !== undefined;
  });
}
