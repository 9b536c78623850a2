import { type AliasedRawBuilder, sql } from 'kysely';

/** A step holds up every turn, and when it deletes on a full disk, all that it touches must fit in the reserve. */
const BYTES_PER_STEP = 1_000_000;

export function bytesOf(column: string): AliasedRawBuilder<number, 'bytes'> {
  return sql<number>`octet_length(${sql.ref(column)})`.as('bytes');
}

/** The first rows, up to the one that fills a step of long work. */
export function oneStepOf<Row extends { bytes: number }>(rows: Row[]): Row[] {
  let total = 0;
  return rows.filter(({ bytes }) => (total += bytes) - bytes < BYTES_PER_STEP);
}
