import { sql } from 'kysely';
import { LRUCache } from 'lru-cache';
import { groupBy } from '../../common/collections';
import { oneOf } from '../../storage/one-of';
import type { Storage } from '../../storage/storage';
import { type EmbeddedKind, shelfOf } from './embedded-kind';
import type { Meaning } from './meaning';
import { Sketch } from './sketch';
import { centreOf, signed, similarity } from './vector-math';

/** A shelf with fewer vectors is read whole each time. A larger one gets a sketch, built from pages of this size. */
const PAGE = 400;
/** How many vectors are read for each that is asked for, since a sketch is rough. */
const READ_PER_RESULT = 3;
const LEAST_COMPARED = 100;
const SKETCHES = { maxSize: 32 * 2 ** 20, ttl: 3_600_000 };
/** When more than this share of what a sketch points to is deleted, it is built again. */
const STALE_SHARE = 0.2;

interface Row {
  id: number;
  shelf: string;
  item: string;
  vector: Uint8Array;
}

const sketchesByStorage = new WeakMap<Storage, LRUCache<string, Sketch>>();

function sketchesOf(storage: Storage): LRUCache<string, Sketch> {
  const sketches =
    sketchesByStorage.get(storage) ?? new LRUCache({ ...SKETCHES, sizeCalculation: ({ bytes }) => bytes });
  sketchesByStorage.set(storage, sketches);
  return sketches;
}

/** For each shelf, a page of the vectors that follow the given id. */
async function readPages({ db }: Storage, starts: [shelf: string, after: number][]): Promise<Row[]> {
  const pages = starts.map(
    ([shelf, after]) => sql`select * from (select id, shelf, item, vector from _am_vectors
      where shelf = ${shelf} and id > ${after} and length(vector) > 0 order by id limit ${sql.lit(PAGE)}) as page`,
  );
  const { rows } = await sql<Row>`${sql.join(pages, sql` union all `)}`.execute(db);
  return rows.sort((a, b) => a.id - b.id);
}

/** Adds the page to the sketch, and all pages that follow it. */
async function extendSketch(storage: Storage, shelf: string, sketch: Sketch, first: Row[]): Promise<void> {
  if (first.length === 0) return;
  for (let page = first; ; page = await readPages(storage, [[shelf, sketch.lastId]])) {
    // Another search may have added these meanwhile.
    for (const { id, vector } of page) if (id > sketch.lastId) sketch.add(id, signed(vector));
    if (page.length < PAGE) break;
    await storage.breathe();
  }
  // The cache measures a value only when it is new to it.
  sketchesOf(storage).delete(shelf);
  sketchesOf(storage).set(shelf, sketch);
}

/** The vectors of the shelves that may be among the nearest. What was added since the last search is sketched first. */
async function readNear(storage: Storage, shelves: string[], query: Float32Array, count: number): Promise<Row[]> {
  const known = new Map(shelves.map((shelf) => [shelf, sketchesOf(storage).get(shelf)]));
  const starts = shelves.map((shelf): [string, number] => [shelf, known.get(shelf)?.lastId ?? 0]);
  const pages = groupBy(await readPages(storage, starts), (row) => row.shelf);
  const near: Row[] = [];
  const chosen = new Map<string, number[]>();
  for (const [shelf, old] of known) {
    const page = pages.get(shelf) ?? [];
    if (!old && page.length < PAGE) {
      near.push(...page);
      continue;
    }
    const sketch = old ?? new Sketch(centreOf(page.map(({ vector }) => signed(vector))));
    await extendSketch(storage, shelf, sketch, page);
    chosen.set(shelf, sketch.nearest(query, count * READ_PER_RESULT));
  }
  if (chosen.size === 0) return near;
  const { rows } = await sql<Row>`select id, shelf, item, vector from _am_vectors
    where ${oneOf(storage, 'id', [...chosen.values()].flat())}`.execute(storage.db);
  const found = groupBy(rows, (row) => row.shelf);
  const stale = [...chosen].filter(
    ([shelf, ids]) => known.get(shelf) && (found.get(shelf)?.length ?? 0) < ids.length * (1 - STALE_SHARE),
  );
  for (const [shelf] of stale) sketchesOf(storage).delete(shelf);
  return stale.length > 0 ? readNear(storage, shelves, query, count) : near.concat(rows);
}

/**
 * The items of these scopes that are nearest in meaning, best first, each with its closeness: 1 for the nearest, and
 * 0 for the hundredth or the last. Models differ too much in their cosines for any fixed scale.
 */
export async function closestItems(
  storage: Storage,
  kind: Pick<EmbeddedKind, 'name'>,
  scopes: string[],
  meaning: Meaning | undefined,
  count: number,
): Promise<Map<string, number>> {
  if (!meaning?.embedding || scopes.length === 0) return new Map();
  const { model, vector: query } = meaning.embedding;
  const compared = Math.max(count, LEAST_COMPARED);
  const shelves = scopes.map((scope) => shelfOf(kind, scope, model));
  const rows = await readNear(storage, shelves, query, compared);
  const found = rows.map(({ id, item, vector }) => ({ id, item, score: similarity(query, signed(vector)) }));
  const nearest = found.sort((a, b) => b.score - a.score || b.id - a.id).slice(0, compared);
  const [best, worst] = [nearest[0]?.score ?? 0, nearest.at(-1)?.score ?? 0];
  const closenessOf = (score: number): number => (best > worst ? (score - worst) / (best - worst) : Number(best > 0));
  return new Map(
    nearest
      .slice(0, count)
      .map(({ item, score }) => [item, closenessOf(score)] as const)
      .filter(([, closeness]) => closeness > 0),
  );
}

export function forgetSketches(storage: Storage): void {
  sketchesByStorage.delete(storage);
}
