import { type RawBuilder, sql } from 'kysely';
import type { Engine } from './engine';

/** `column in (…)` for any number of values, with the same statement each time. */
export function oneOf(
  engine: Engine,
  column: string,
  values: readonly string[] | readonly number[],
): RawBuilder<boolean> {
  if (values.length === 0) return sql`false`;
  return sql`${sql.ref(column)} in (select value from ${engine.list(values)})`;
}
