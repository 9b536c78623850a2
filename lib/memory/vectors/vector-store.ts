import { sql } from 'kysely';
import { oneOf } from '../../storage/one-of';
import type { Storage } from '../../storage/storage';
import type { Db } from '../../storage/tables';
import type { MemoryRef } from '../memory-ref';
import { type EmbeddedKind, type ListedItem, PAGE_ITEMS, shelfOf, stampOf } from './embedded-kind';
import { quantise } from './vector-math';

/** An agent's items of one kind, as one model sees them. */
export interface Collection {
  memory: MemoryRef;
  kind: EmbeddedKind;
  model: string;
}

export interface EmbeddedItem extends ListedItem {
  text: string;
  /** Null if the model refused the text, which is then not offered to it again. */
  vector: Float32Array | null;
}

/** Call it in the transaction that deletes the items, after they are deleted. */
export async function dropVectors(storage: Storage, tx: Db, source: string, items: string[]): Promise<void> {
  // With the lock, a vector that is being saved is either seen here, or not saved because its item is gone.
  await storage.lock(tx, `vectors:${source}`);
  await tx
    .deleteFrom('_am_vectors')
    .where('source', '=', source)
    .where(oneOf(storage, 'item', items))
    .execute();
}

/** Those of the items that have no vector of this model for their present text and scope. */
export async function withoutVectors(
  storage: Storage,
  { memory, kind, model }: Collection,
  items: ListedItem[],
): Promise<ListedItem[]> {
  if (items.length === 0) return [];
  const ids = items.map(({ item }) => item);
  const { rows } = await sql<Record<'item' | 'shelf' | 'stamp', string>>`select item, shelf, stamp from _am_vectors
    where source = ${kind.sourceIn(memory)} and ${oneOf(storage, 'item', ids)}`.execute(storage.db);
  const stored = new Map(rows.map((row) => [row.item, row]));
  const texts = kind.isFixed ? null : await kind.read(storage, storage.db, memory, [...stored.keys()]);
  const shelves = new Map<string, string>();
  return items.filter(({ item, scope }) => {
    if (!shelves.has(scope)) shelves.set(scope, shelfOf(kind, scope, model));
    const row = stored.get(item);
    return !row || row.shelf !== shelves.get(scope) || (texts !== null && row.stamp !== stampOf(texts.get(item) ?? ''));
  });
}

/** An item that was changed or forgotten while the model read it is left out. */
export function saveVectors(
  storage: Storage,
  { memory, kind, model }: Collection,
  items: EmbeddedItem[],
): Promise<void> {
  const source = kind.sourceIn(memory);
  const ids = items.map(({ item }) => item);
  return storage.unsyncedTransaction(async (tx) => {
    await dropVectors(storage, tx, source, ids);
    const texts = await kind.read(storage, tx, memory, ids);
    const rows = items
      .filter(({ item, text }) => texts.get(item) === text)
      .map(({ item, scope, text, vector }) => ({
        agent_id: memory.agentId,
        source,
        item,
        shelf: shelfOf(kind, scope, model),
        stamp: stampOf(text),
        vector: Buffer.from(vector ? quantise(vector) : []),
      }));
    if (rows.length > 0) await tx.insertInto('_am_vectors').values(rows).execute();
  });
}

/** Deletes the vectors of this kind whose item is gone, or has another text by now: the agent's, or every agent's. */
export async function pruneKind(
  storage: Storage,
  memory: MemoryRef,
  kind: EmbeddedKind,
  whose: 'own' | 'all',
): Promise<void> {
  const source = kind.sourceIn(memory);
  for (let after = ''; ; await storage.breathe()) {
    const page = await storage.db
      .selectFrom('_am_vectors')
      .select(['item', 'stamp', 'agent_id'])
      .where('source', '=', source)
      .where('item', '>', after)
      .orderBy('item')
      .limit(PAGE_ITEMS)
      .execute();
    const checked = page.filter((row) => whose === 'all' || row.agent_id === memory.agentId);
    const items = checked.map(({ item }) => item);
    const texts = items.length > 0 ? await kind.read(storage, storage.db, memory, items) : new Map<string, string>();
    const stale = checked.filter(({ item, stamp }) => stamp !== stampOf(texts.get(item) ?? '')).map(({ item }) => item);
    if (stale.length > 0) await storage.transaction((tx) => dropVectors(storage, tx, source, stale));
    if (page.length < PAGE_ITEMS) return;
    after = page.at(-1)?.item ?? after;
  }
}
