import { type RawBuilder, sql } from 'kysely';
import { NEVER, now } from '../model/validity';
import { endOf, isInstant, startOf } from '../model/when';

/** Which relationships are meant: "now", "any", or a `When` at some point of which they held. */
export type Moment = string;

/** The condition on a row of `_am_relationships`. What was never true meets none. */
export function holding(moment: Moment): RawBuilder<boolean> {
  if (moment === 'any') return sql`valid_to <> ${NEVER}`;
  if (moment === 'now') {
    const time = now();
    // `dates` is in no index. With it last, SQLite reads the row only of what has not begun.
    return sql`((valid_to = '' or valid_to > ${time}) and (valid_from <= ${time} or dates = ''))`;
  }
  const hasBegun = isInstant(moment) ? sql`valid_from <= ${moment}` : sql`valid_from < ${endOf(moment)}`;
  return sql`((valid_to = '' or valid_to > ${startOf(moment)}) and ${hasBegun})`;
}
