import { sql } from 'kysely';
import { getOrSet } from '../../common/collections';
import { oneOf } from '../../storage/one-of';
import type { Storage } from '../../storage/storage';
import { documentKey, partKey } from './index-keys';
import { partsIn, textOfPart } from './message-parts';
import { analyse, entryOf } from './word-index';

/** More than a book has words, and little to hold in memory. */
const REMEMBERED_TERMS = 50_000;

/** Searches that wait for the same message share the work. */
const finishing = new WeakMap<Storage, Map<number, Promise<void>>>();

/** Each part is a transaction of its own, so that other turns pass in between. */
async function indexLaterParts(storage: Storage, id: number): Promise<void> {
  const { db } = storage;
  const message = await db.selectFrom('_am_messages').selectAll().where('id', '=', id).executeTakeFirst();
  const events = db.selectFrom((message?.store ?? '') as 'events').select('content');
  const event = message && (await events.where('seq', '=', message.seq).executeTakeFirst());
  if (!message || !event) return void (await db.deleteFrom('_am_index_backlog').where('message_id', '=', id).execute());
  const { text } = JSON.parse(event.content) as { text: string };
  const count = partsIn(text);
  // Any part leads to the whole message, so a term need only be in one.
  const indexed = new Set<string>();
  for (let part = message.parts; part < count; part++) {
    await storage.breathe();
    const terms = analyse(textOfPart({ text }, part)).terms.filter((term) => !indexed.has(term));
    if (indexed.size < REMEMBERED_TERMS) for (const term of terms) indexed.add(term);
    const entry = entryOf(partKey(documentKey(message), part), [message.session_scope, message.user_scope], terms);
    await storage.textIndex.tidy(storage.breathe);
    await storage.unsyncedTransaction(async (tx) => {
      // It may be forgotten by now, or another instance may have done this part.
      const { numAffectedRows } = await sql`update _am_messages set parts = ${part + 1}
        where id = ${id} and run_id = ${message.run_id} and parts = ${part}`.execute(tx);
      if (!numAffectedRows) return;
      await storage.textIndex.add(tx, [entry]);
      if (part + 1 === count) await tx.deleteFrom('_am_index_backlog').where('message_id', '=', id).execute();
    });
  }
}

/** Indexes the rest of the long messages in these scopes, or in all. */
export async function finishBacklog(storage: Storage, scopeIds?: number[]): Promise<void> {
  let waiting = storage.db.selectFrom('_am_index_backlog').select('message_id').orderBy('message_id', 'desc');
  if (scopeIds) {
    waiting = waiting.where((eb) =>
      eb.or([oneOf(storage, 'session_scope', scopeIds), oneOf(storage, 'user_scope', scopeIds)]),
    );
  }
  const running = getOrSet(finishing, storage, () => new Map());
  for (const { message_id: id } of await waiting.execute())
    await getOrSet(running, id, () => indexLaterParts(storage, id).finally(() => running.delete(id)));
}
