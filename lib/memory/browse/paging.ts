import { type RawBuilder, sql } from 'kysely';
import { AgentError } from '../../common/agent-error';
import type { Page, PageQuery } from './browse-types';

/** `rows` were read with a limit one above the page's, which shows whether another page follows. */
export function pageOf<Row>(rows: Row[], { limit }: PageQuery, cursorOf: (row: Row) => string | number): Page<Row> {
  const last = rows.length > limit ? rows[limit - 1] : undefined;
  return { items: rows.slice(0, limit), next: last === undefined ? null : String(cursorOf(last)) };
}

export function numericCursor({ cursor }: PageQuery): number | undefined {
  if (cursor === undefined) return undefined;
  if (/^\d{1,15}$/.test(cursor)) return Number(cursor);
  throw new AgentError('invalid-input', 'The cursor must be the "next" of the page before.');
}

/** Whether any of the columns holds the text, ignoring the case of A to Z. */
export function containsText(columns: string[], text: string): RawBuilder<boolean> {
  if (text === '') return sql`true`;
  const pattern = `%${text.replace(/[!%_]/g, '!$&')}%`;
  const tests = columns.map((column) => sql`lower(${sql.ref(column)}) like ${lowerAscii(pattern)} escape '!'`);
  return sql`(${sql.join(tests, sql` or `)})`;
}

/** Both engines fold only these letters in our text columns. */
function lowerAscii(text: string): string {
  return text.replace(/[A-Z]/g, (letter) => letter.toLowerCase());
}
