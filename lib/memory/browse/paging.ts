import { AgentError } from '../../common/agent-error';
import type { Page, PageQuery } from './browse-types';

/** `rows` were read with a limit one above the page's, which shows whether another page follows. */
export function pageOf<Row>(rows: Row[], { limit }: PageQuery, cursorOf: (row: Row) => string | number): Page<Row> {
  const last = rows.length > limit ? rows[limit - 1] : undefined;
  return { items: rows.slice(0, limit), next: last === undefined ? null : String(cursorOf(last)) };
}

function badCursor(): AgentError {
  return new AgentError('invalid-input', 'The cursor must be the "next" of the page before.');
}

/** The place in a list that is ordered by two texts. */
export function pairCursor({ cursor = '["",""]' }: PageQuery): string[] {
  try {
    const [first, second] = JSON.parse(cursor) as unknown[];
    if (typeof first === 'string' && typeof second === 'string') return [first, second];
  } catch {
    // Refused below, like any other wrong cursor.
  }
  throw badCursor();
}

export function numericCursor({ cursor }: PageQuery): number | undefined {
  if (cursor === undefined) return undefined;
  if (/^\d{1,15}$/.test(cursor)) return Number(cursor);
  throw badCursor();
}
