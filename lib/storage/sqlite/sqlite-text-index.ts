import { sql } from 'kysely';
import { inLine } from '../../common/in-line';
import type { Engine, TextIndex } from '../engine';
import { prepared } from '../prepared';
import type { Db } from '../tables';
import {
  addPacers,
  countTokens,
  holdsRemovedEntries,
  mergeSegments,
  mergeSome,
  removePacers,
  setAutomerge,
} from './text-segments';

const PAGES_PER_STEP = { usual: 200, tidying: 48, paced: 12 };
/** A merge passes fewer removed tokens than this quickly enough without pacers. */
const MANY_REMOVED = 500_000;
/** How long after a removal its purge may still come, and the next one counts as part of it. */
const PURGE_COMES_WITHIN_MS = 60_000;
/** Others may go on removing meanwhile, so a purge cannot wait for an index with no removed entry. */
const MAX_PASSES = 4;
/** Tidying merges about a dozen times the pages that were added, so it takes no longer in a large index. */
const TIDYING = { pagesPerToken: 0.03, pagesPerRemoval: 2, mostPages: 1_000 };
/** Every commit adds a segment, and every token is looked up in each. For this many tokens, merging them early pays. */
const MANY_TOKENS = 100;
const PAGES_MERGED_EARLY = 16;

const insertEntries = prepared(
  (_db, { rows }: { rows: string }) =>
    sql`insert into _am_text (rowid, tokens) select value ->> 0, value ->> 1 from json_each(${rows})`,
);

/** One row for all, since most tokens of a wide search have no entry. */
const selectKeys = prepared(
  (_db, { tokens, limit }: { tokens: string[]; limit: number }) => sql<{ lists: string | null }>`
    select group_concat((select json_group_array(found) from (
      select rowid as found from _am_text where _am_text match '"' || list.value || '"'
      order by rowid desc limit ${limit})) order by list.key) as lists
    from json_each(${tokens}) as list`,
);

export function sqliteTextIndex(db: Db, transaction: Engine['transaction'], isDiskFull: () => boolean): TextIndex {
  let mergesEarly = false;
  let erasures = 0;
  let purgeExpectedUntil = 0;
  let removedTokens = 0;
  let lastRemovalAt = 0;
  let pagesToTidy = 0;
  /** Other merges would run into what is removed, with no pacers. */
  const isHeld = (): boolean => erasures > 0 || performance.now() < purgeExpectedUntil;

  async function holdingMerges<T>(work: () => Promise<T>): Promise<T> {
    erasures += 1;
    try {
      await transaction((tx) => setAutomerge(tx, false));
      return await work();
    } finally {
      erasures -= 1;
    }
  }

  async function mergeAll(pages: number, betweenSteps: () => Promise<void>): Promise<void> {
    // Only the first step is negative: each such step would start again with the segments that turns add meanwhile.
    for (let count = -pages; await transaction((tx) => mergeSome(tx, count)); count = pages) await betweenSteps();
  }

  async function rewrite(betweenSteps: () => Promise<void>): Promise<void> {
    const isPaced = removedTokens >= MANY_REMOVED && !isDiskFull();
    [removedTokens, purgeExpectedUntil] = [0, 0];
    // A purge that was cut off has left some.
    await transaction(removePacers);
    if (isPaced) {
      await addPacers(transaction, betweenSteps);
      await mergeAll(PAGES_PER_STEP.paced, betweenSteps);
      await transaction(removePacers);
    }
    // One pass may only finish a merge that was under way. Another, of a single segment, stops when a turn adds one.
    for (let pass = 0; pass === 0 || (pass < MAX_PASSES && (await holdsRemovedEntries(db))); pass++)
      await mergeAll(PAGES_PER_STEP.usual, betweenSteps);
  }

  async function purge(betweenSteps: () => Promise<void>): Promise<void> {
    // One at a time, or each would take the other's pacers.
    await holdingMerges(() => inLine(db, () => rewrite(betweenSteps)));
    await transaction((tx) => setAutomerge(tx, !isHeld()));
  }

  async function countRemoval(tx: Db, keys: number[]): Promise<void> {
    const now = performance.now();
    // Ordinary merges have taken care of a few that went long ago.
    if (removedTokens < MANY_REMOVED && now > lastRemovalAt + PURGE_COMES_WITHIN_MS) removedTokens = 0;
    lastRemovalAt = now;
    removedTokens += await countTokens(tx, keys);
    if (removedTokens >= MANY_REMOVED) purgeExpectedUntil = now + PURGE_COMES_WITHIN_MS;
  }

  function tidyLater(pages: number): void {
    pagesToTidy = Math.min(pagesToTidy + pages, TIDYING.mostPages);
  }

  async function tidy(betweenSteps: () => Promise<void>): Promise<void> {
    const pages = PAGES_PER_STEP.tidying;
    for (await betweenSteps(); pagesToTidy >= pages && !isHeld(); await betweenSteps())
      pagesToTidy = (await transaction((tx) => mergeSome(tx, pages))) ? pagesToTidy - pages : 0;
  }

  return {
    async add(tx, documents) {
      if (!isHeld()) await setAutomerge(tx, true);
      await insertEntries(tx, { rows: JSON.stringify(documents.map(({ key, tokens }) => [key, tokens.join(' ')])) });
      if (mergesEarly && !isHeld()) await mergeSegments(tx, PAGES_MERGED_EARLY);
      mergesEarly = false;
      tidyLater(documents.reduce((sum, { tokens }) => sum + tokens.length, 0) * TIDYING.pagesPerToken);
    },
    async remove(tx, keys) {
      // Or the commit would merge several pages for each key.
      await setAutomerge(tx, false);
      tidyLater(keys.length * TIDYING.pagesPerRemoval);
      await countRemoval(tx, keys);
      await sql`delete from _am_text where rowid in (select value from json_each(${keys}))`.execute(tx);
    },
    async find(tokens, limit) {
      mergesEarly ||= tokens.length >= MANY_TOKENS;
      const { rows } = await selectKeys(db, { tokens, limit });
      return JSON.parse(`[${rows[0]?.lists ?? ''}]`) as number[][];
    },
    tidy,
    beforePurge: (remove) =>
      holdingMerges(() => remove().finally(() => (purgeExpectedUntil = performance.now() + PURGE_COMES_WITHIN_MS))),
    async afterRemoval(betweenSteps) {
      // An erasure ends with a purge of its own, and merging needs room.
      if (erasures > 0 || isDiskFull()) return;
      if (removedTokens >= MANY_REMOVED) await purge(betweenSteps);
      else if (pagesToTidy >= PAGES_PER_STEP.tidying) await tidy(betweenSteps);
    },
    purge,
  };
}
