import { sql } from 'kysely';
import { LRUCache } from 'lru-cache';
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

async function readPage({ db }: Storage, shelf: string, after: number): Promise<Row[]> {
  const { rows } = await sql<Row>`select id, item, vector from _am_vectors
    where shelf = ${shelf} and id > ${after} and length(vector) > 0 order by id limit ${PAGE}`.execute(db);
  return rows;
}

/** The vectors of the shelf that may be among the nearest. What was added since the last search is sketched first. */
async function readNear(storage: Storage, shelf: string, query: Float32Array, count: number): Promise<Row[]> {
  const sketches = sketchesOf(storage);
  const known = sketches.get(shelf);
  let page = await readPage(storage, shelf, known?.lastId ?? 0);
  if (!known && page.length < PAGE) return page;
  const sketch =
    known ??
    new Sketch(
      centreOf(
        page.map(({ vector }) => signed(vector)),
        query.length,
      ),
    );
  const hasGrown = page.length > 0;
  for (;;) {
    // Another search may have added these meanwhile.
    for (const { id, vector } of page) if (id > sketch.lastId) sketch.add(id, signed(vector));
    if (page.length < PAGE) break;
    await storage.breathe();
    page = await readPage(storage, shelf, sketch.lastId);
  }
  if (hasGrown) {
    // The cache measures a value only when it is new to it.
    sketches.delete(shelf);
    sketches.set(shelf, sketch);
  }
  const ids = sketch.nearest(query, count * READ_PER_RESULT);
  const { rows } = await sql<Row>`select id, item, vector from _am_vectors where ${oneOf(storage, 'id', ids)}`.execute(
    storage.db,
  );
  if (!known || rows.length >= ids.length * (1 - STALE_SHARE)) return rows;
  sketches.delete(shelf);
  return readNear(storage, shelf, query, count);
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
  if (!meaning?.embedding) return new Map();
  const { model, vector: query } = meaning.embedding;
  const compared = Math.max(count, LEAST_COMPARED);
  const found: { item: string; id: number; score: number }[] = [];
  for (const scope of scopes) {
    const rows = await readNear(storage, shelfOf(kind, scope, model), query, compared);
    for (const { id, item, vector } of rows) found.push({ id, item, score: similarity(query, signed(vector)) });
  }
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
