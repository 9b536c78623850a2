import { type RawBuilder, sql } from 'kysely';
import { batchesOf } from '../../common/batches';
import type { Engine } from '../engine';
import { prepared } from '../prepared';
import type { Db } from '../tables';

/** FTS5's default: a commit merges once there are this many segments of a size. */
const AUTOMERGE = 4;
/** From this id on, FTS5's pages list the entries that are removed but still in a segment. */
const FIRST_TOMBSTONE_PAGE = 2n ** 53n;
/** One pacer fills a page, and stands for this many. */
const PAGES_PER_PACER = 16;
const PACER_FILLING = '0'.repeat(4_000);
const STARTS_PER_STEP = 2_000;
const PACERS_PER_STEP = 200;

type Transaction = Engine['transaction'];

export async function mergeSegments(tx: Db, pages: number): Promise<void> {
  await sql`insert into _am_text (_am_text, rank) values ('merge', ${sql.lit(pages)})`.execute(tx);
}

/** False once there was less to merge than this. A negative count merges segments of all sizes. */
export async function mergeSome(tx: Db, pages: number): Promise<boolean> {
  const written = async (): Promise<number> =>
    (await sql<{ count: number }>`select total_changes() as count`.execute(tx)).rows[0]?.count ?? 0;
  const before = await written();
  await mergeSegments(tx, pages);
  return (await written()) - before >= Math.abs(pages);
}

export async function holdsRemovedEntries(db: Db): Promise<boolean> {
  const { rows } = await sql`select 1 from _am_text_data where id >= ${FIRST_TOMBSTONE_PAGE} limit 1`.execute(db);
  return rows.length > 0;
}

const selectOff = prepared(() => sql`select 1 from _am_text_config where k = 'automerge' and v = 0`);

/** Whether commits merge by themselves. The file remembers it. */
export async function setAutomerge(tx: Db, isOn: boolean): Promise<void> {
  const wasOn = (await selectOff(tx, {})).rows.length === 0;
  if (wasOn === isOn) return;
  await sql`insert into _am_text (_am_text, rank) values ('automerge', ${sql.lit(isOn ? AUTOMERGE : 0)})`.execute(tx);
}

/** How many tokens these entries have. FTS5 keeps each count in groups of seven bits. */
export async function countTokens(tx: Db, keys: number[]): Promise<number> {
  const { rows } = await sql<{ sz: Buffer }>`select sz from _am_text_docsize
    where id in (select value from json_each(${keys}))`.execute(tx);
  return rows.reduce((sum, { sz }) => sum + sz.reduce((count, byte) => count * 128 + (byte % 128), 0), 0);
}

/** The index knows how each page's first token starts, after a byte of its own. That may end within a character. */
function pacerAt(start: Buffer, serial: number): string {
  const whole = start.toString('utf8', 1).replace(/\ufffd+$/, '');
  return `${whole}_${serial}_${PACER_FILLING}`;
}

/**
 * A step of a merge ends when it has written its pages, and removed tokens write none: it would run through millions
 * of them at once. Pacers are long tokens, spread evenly among all the others, that give it something to write.
 * They have negative keys, and quote the starts of other tokens, so they must be purged in turn.
 */
export async function addPacers(transaction: Transaction, betweenSteps: () => Promise<void>): Promise<void> {
  const starts: Buffer[] = [];
  let last: { segid: number; term: Buffer } | undefined = { segid: 0, term: Buffer.alloc(0) };
  for (let stretch = ''; last; await betweenSteps()) {
    const after: RawBuilder<unknown> = sql`(${last.segid}, ${last.term})`;
    const { rows } = await transaction((tx) =>
      sql<{ segid: number; term: Buffer; pgno: number }>`select segid, term, pgno >> 1 as pgno from _am_text_idx
        where (segid, term) > ${after} order by segid, term limit ${STARTS_PER_STEP}`.execute(tx),
    );
    for (const { segid, term, pgno } of rows) {
      const own = `${segid} ${Math.floor(pgno / PAGES_PER_PACER)}`;
      if (own !== stretch && pgno >= PAGES_PER_PACER) starts.push(term);
      stretch = own;
    }
    last = rows.at(-1);
  }
  for (const [step, batch] of [...batchesOf(starts, PACERS_PER_STEP)].entries()) {
    const tokens = batch.map((start, index) => pacerAt(start, step * PACERS_PER_STEP + index)).join(' ');
    await transaction((tx) => sql`insert into _am_text (rowid, tokens) values (${-1 - step}, ${tokens})`.execute(tx));
    await betweenSteps();
  }
}

export async function removePacers(tx: Db): Promise<void> {
  await sql`delete from _am_text where rowid in (select id from _am_text_docsize where id < 0)`.execute(tx);
}
