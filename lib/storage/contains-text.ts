import { type Expression, type RawBuilder, sql } from 'kysely';

/** Unlike `like`, it gives no character a special meaning, and is the same on both engines. */
export function containsText(text: Expression<unknown>, part: Expression<unknown> | string): RawBuilder<boolean> {
  return sql`(${part} = '' or replace(${text}, ${part}, '') <> ${text})`;
}

/** Each costs a pass over the text. */
const MAX_FOLDED_LETTERS = 40;

/** Whether any of the columns holds the text, in either case. */
export function anyColumnContains(columns: string[], text: string): RawBuilder<boolean> {
  // Both engines fold only A to Z, so the other letters that are searched for are folded one by one.
  const letters = (text.match(/(?![a-zA-Z])[\p{Ll}\p{Lu}]/gu) ?? []).map((letter) => letter.toLowerCase());
  const pairs = [...new Set(letters)]
    .map((lower) => ({ lower, upper: lower.toUpperCase() }))
    .filter(({ lower, upper }) => upper.length === lower.length && !/[A-Z]/.test(upper))
    .slice(0, MAX_FOLDED_LETTERS);
  const folded = (value: RawBuilder<unknown>): RawBuilder<unknown> =>
    pairs.reduce((inner, { lower, upper }) => sql`replace(${inner}, ${upper}, ${lower})`, value);
  const part = pairs.reduce(
    (inner, { lower, upper }) => inner.replaceAll(upper, lower),
    text.replace(/[A-Z]/g, (letter) => letter.toLowerCase()),
  );
  const tests = columns.map((column) => containsText(folded(sql`lower(${sql.ref(column)})`), part));
  return sql`(${sql.join(tests, sql` or `)})`;
}
