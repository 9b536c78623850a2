import { sql } from 'kysely';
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
/** An erasure that has done nothing for this long has failed. */
const HOLD_MS = 60_000;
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
  let heldUntil = 0;
  let removedTokens = 0;
  let purging: Promise<unknown> = Promise.resolve();
  const isHeld = (): boolean => performance.now() < heldUntil;

  function hold(tx: Db): Promise<void> {
    heldUntil = performance.now() + HOLD_MS;
    return setAutomerge(tx, false);
  }

  async function mergeAll(pages: number, betweenSteps: () => Promise<void>): Promise<void> {
    const step = (count: number): Promise<boolean> => transaction((tx) => hold(tx).then(() => mergeSome(tx, count)));
    // Only the first step is negative: each such step would start again with the segments that turns add meanwhile.
    for (let count = -pages; await step(count); count = pages) await betweenSteps();
  }

  async function purge(betweenSteps: () => Promise<void>): Promise<void> {
    const isPaced = removedTokens >= MANY_REMOVED && !isDiskFull();
    removedTokens = 0;
    // A purge that was cut off has left some.
    await transaction((tx) => hold(tx).then(() => removePacers(tx)));
    if (isPaced) {
      await addPacers(transaction, betweenSteps);
      await mergeAll(PAGES_PER_STEP.paced, betweenSteps);
      await transaction(removePacers);
    }
    await mergeAll(PAGES_PER_STEP.usual, betweenSteps);
    // A merge that was under way is only finished, and what it had copied before a removal is still there.
    if (await holdsRemovedEntries(db)) await mergeAll(PAGES_PER_STEP.usual, betweenSteps);
    heldUntil = 0;
    await transaction((tx) => setAutomerge(tx, true));
  }

  return {
    async add(tx, documents) {
      if (!isHeld()) await setAutomerge(tx, true);
      await insertEntries(tx, { rows: JSON.stringify(documents.map(({ key, tokens }) => [key, tokens.join(' ')])) });
      if (mergesEarly && !isHeld()) await mergeSegments(tx, PAGES_MERGED_EARLY);
      mergesEarly = false;
    },
    async remove(tx, keys) {
      if (isHeld()) {
        await hold(tx);
        removedTokens += await countTokens(tx, keys);
      }
      await sql`delete from _am_text where rowid in (select value from json_each(${keys}))`.execute(tx);
    },
    async find(tokens, limit) {
      mergesEarly ||= tokens.length >= MANY_TOKENS;
      const { rows } = await selectKeys(db, { tokens, limit });
      return JSON.parse(`[${rows[0]?.lists ?? ''}]`) as number[][];
    },
    async tidy(betweenSteps) {
      do await betweenSteps();
      while (!isHeld() && (await transaction((tx) => mergeSome(tx, PAGES_PER_STEP.tidying))));
    },
    expectPurge: () => transaction(hold),
    purge(betweenSteps) {
      // One at a time, or each would take the other's pacers.
      const result = purging.then(() => purge(betweenSteps));
      purging = result.catch(() => {});
      return result;
    },
  };
}
