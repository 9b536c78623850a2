import { type Expression, type RawBuilder, sql } from 'kysely';

/** Unlike `like`, it gives no character a special meaning, and is the same on both engines. */
export function containsText(text: Expression<unknown>, part: Expression<unknown> | string): RawBuilder<boolean> {
  return sql`(${part} = '' or replace(${text}, ${part}, '') <> ${text})`;
}

/** Whether any of the columns holds the text, ignoring the case of A to Z: both engines fold only those letters. */
export function anyColumnContains(columns: string[], text: string): RawBuilder<boolean> {
  const part = text.replace(/[A-Z]/g, (letter) => letter.toLowerCase());
  const tests = columns.map((column) => containsText(sql`lower(${sql.ref(column)})`, part));
  return sql`(${sql.join(tests, sql` or `)})`;
}
