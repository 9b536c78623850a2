import { sql } from 'kysely';
import { distinct, topKeys } from '../../common/collections';
import { oneOf } from '../../storage/one-of';
import type { Storage } from '../../storage/storage';
import type { Db } from '../../storage/tables';
import { closestItems } from '../vectors/closest-items';
import type { EmbeddedKind } from '../vectors/embedded-kind';
import { applyReranking, fuse } from '../vectors/fuse';
import type { Meaning } from '../vectors/meaning';
import { roughScores, wordScores } from './bm25';
import { documentKey, idOf, type KeySpace } from './index-keys';
import { queryTermsOf } from './query-terms';
import { type Analysis, entryOf, findMatches, type IndexScope } from './word-index';

const SHORTLIST = 100;

/** What an item's own row keeps of its `Analysis`. */
export interface IndexedItem {
  id: number;
  length: number;
  repeats: string;
}

/** Items of one kind that are searched together. The key is unique across kinds. */
export interface ItemScope {
  space: KeySpace;
  key: string;
}

export interface ItemSearch {
  space: KeySpace;
  /** Its items are named by their ids, and listed under the scopes' keys. */
  kind: Pick<EmbeddedKind, 'name'>;
  scopeKeys: string[];
  query: string;
  meaning?: Meaning;
  count: number;
}

async function resizeScope(tx: Db, key: string, items: { length: number }[], sign: 1 | -1): Promise<IndexScope> {
  const length = sign * items.reduce((sum, item) => sum + item.length, 0);
  const { rows } = await sql<IndexScope>`
    insert into _am_scopes (key, messages, length, added) values (${key}, ${sign * items.length}, ${length}, 0)
    on conflict (key) do update
    set messages = _am_scopes.messages + excluded.messages, length = _am_scopes.length + excluded.length
    returning id, messages, length`.execute(tx);
  return rows[0] as IndexScope;
}

/** For items other than messages, which have no neighbours, speakers or days. */
export async function indexItems(
  storage: Storage,
  tx: Db,
  { space, key }: ItemScope,
  items: (Analysis & { id: number })[],
): Promise<void> {
  if (items.length === 0) return;
  const scope = await resizeScope(tx, key, items, 1);
  await storage.textIndex.add(
    tx,
    items.map((item) => entryOf(documentKey(item, space), [scope.id], item.terms)),
  );
}

export async function unindexItems(
  storage: Storage,
  tx: Db,
  { space, key }: ItemScope,
  items: Pick<IndexedItem, 'id' | 'length'>[],
): Promise<void> {
  if (items.length === 0) return;
  const scope = await resizeScope(tx, key, items, -1);
  await storage.textIndex.remove(
    tx,
    items.map((item) => documentKey(item, space)),
  );
  if (scope.messages <= 0) await tx.deleteFrom('_am_scopes').where('id', '=', scope.id).execute();
}

/** What a reranker knows an item by. */
export function rerankKey({ name }: Pick<EmbeddedKind, 'name'>, id: number): string {
  return `${name}:${id}`;
}

/** The best items by words and meaning, best first. `read` leaves out those that are not to be found. */
export async function searchItems<Item extends IndexedItem>(
  storage: Storage,
  { space, kind, scopeKeys, query, meaning, count }: ItemSearch,
  read: (ids: number[]) => Promise<Item[]>,
): Promise<(Item & { score: number })[]> {
  const scopes = await storage.db
    .selectFrom('_am_scopes')
    .selectAll()
    .where(oneOf(storage, 'key', scopeKeys))
    .execute();
  if (scopes.length === 0) return [];
  const size = Math.max(SHORTLIST, count);
  const matches = await findMatches(storage, scopes, queryTermsOf(query));
  const keys = scopes.map(({ key }) => key);
  const closeness = await closestItems(storage, kind, keys, meaning, size);
  const ids = distinct([...topKeys(roughScores(matches), size).map(idOf), ...[...closeness.keys()].map(Number)]);
  const items = ids.length > 0 ? (await read(ids)).sort((a, b) => a.id - b.id) : [];
  const scores = fuse(
    wordScores(new Map(items.map((item) => [documentKey(item, space), item])), matches),
    new Map(items.map((item) => [item, closeness.get(String(item.id)) ?? 0])),
  );
  const hits = topKeys(scores, size).map((item) => ({ ...item, score: scores.get(item) ?? 0 }));
  return applyReranking(hits, ({ id }) => rerankKey(kind, id), meaning).slice(0, count);
}
