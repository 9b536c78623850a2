import { sql } from 'kysely';
import type { TextIndex } from '../engine';
import { prepared } from '../prepared';
import type { Db } from '../tables';

const PAGES_PER_STEP = 200;
/** Every commit adds a segment, and every token is looked up in each. For this many tokens, merging them early pays. */
const MANY_TOKENS = 100;
const PAGES_MERGED_EARLY = 16;
/** From this id on, FTS5's pages list the entries that are removed but still in a segment. */
const FIRST_TOMBSTONE_PAGE = 2n ** 53n;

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

async function mergeSegments(tx: Db, pages: number): Promise<void> {
  await sql`insert into _am_text (_am_text, rank) values ('merge', ${sql.lit(pages)})`.execute(tx);
}

export function sqliteTextIndex(db: Db): TextIndex {
  let mergesEarly = false;

  /** False once there was less to merge than this. A negative count merges segments of all sizes. */
  function merge(pages: number): Promise<boolean> {
    return db.transaction().execute(async (tx) => {
      const changes = async (): Promise<number> =>
        (await sql<{ count: number }>`select total_changes() as count`.execute(tx)).rows[0]?.count ?? 0;
      const before = await changes();
      await mergeSegments(tx, pages);
      return (await changes()) - before >= Math.abs(pages);
    });
  }

  async function mergeAll(betweenSteps: () => Promise<void>): Promise<void> {
    // Only the first step is negative: each such step would start again with the segments that turns add meanwhile.
    for (let pages = -PAGES_PER_STEP; await merge(pages); pages = PAGES_PER_STEP) await betweenSteps();
  }

  async function holdsRemovedEntries(): Promise<boolean> {
    const { rows } = await sql`select 1 from _am_text_data where id >= ${FIRST_TOMBSTONE_PAGE} limit 1`.execute(db);
    return rows.length > 0;
  }

  return {
    async add(tx, documents) {
      await insertEntries(tx, { rows: JSON.stringify(documents.map(({ key, tokens }) => [key, tokens.join(' ')])) });
      if (mergesEarly) await mergeSegments(tx, PAGES_MERGED_EARLY);
      mergesEarly = false;
    },
    async remove(tx, keys) {
      await sql`delete from _am_text where rowid in (select value from json_each(${JSON.stringify(keys)}))`.execute(tx);
    },
    async find(tokens, limit) {
      mergesEarly ||= tokens.length >= MANY_TOKENS;
      const { rows } = await selectKeys(db, { tokens, limit });
      return JSON.parse(`[${rows[0]?.lists ?? ''}]`) as number[][];
    },
    async purge(betweenSteps) {
      await mergeAll(betweenSteps);
      // A merge that was under way is only finished, and what it had copied before a removal is still there.
      if (await holdsRemovedEntries()) await mergeAll(betweenSteps);
    },
  };
}
