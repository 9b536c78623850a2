import { type RawBuilder, sql } from 'kysely';
import type { When } from '../model/types';
import { NEVER, now } from '../model/validity';
import { endOf, isInstant, startOf } from '../model/when';

/** Which relationships are meant: those that hold now, those of any time, or those that held at some point of a date. */
export type Moment = 'now' | 'any' | When;

/** The condition on a row of `_am_relationships`. What was never true meets none. */
export function holding(moment: Moment): RawBuilder<boolean> {
  if (moment === 'any') return sql`valid_to <> ${NEVER}`;
  if (moment === 'now') {
    const time = now();
    return sql`((valid_to = '' or valid_to > ${time}) and (dates = '' or valid_from <= ${time}))`;
  }
  const hasBegun = isInstant(moment) ? sql`valid_from <= ${moment}` : sql`valid_from < ${endOf(moment)}`;
  return sql`((valid_to = '' or valid_to > ${startOf(moment)}) and ${hasBegun})`;
}
