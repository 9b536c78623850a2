import { type Expression, type RawBuilder, sql } from 'kysely';

/** Unlike `like`, it gives no character a special meaning, and is the same on both engines. */
export function containsText(text: Expression<unknown>, part: Expression<unknown> | string): RawBuilder<boolean> {
  return sql`(${part} = '' or replace(${text}, ${part}, '') <> ${text})`;
}
