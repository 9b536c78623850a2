import type { CompiledQuery, DatabaseConnection, QueryResult } from 'kysely';

const ESCAPE = '\uffff';
const UNSTORABLE = /[\0\uffff\p{Surrogate}]/gu; // oxlint-disable-line no-control-regex
const ESCAPED = /\uffff([0-9a-f]{4})/g;

function escapeValue(value: unknown): unknown {
  if (typeof value !== 'string') return value;
  if (value.isWellFormed() && !value.includes('\0') && !value.includes(ESCAPE)) return value;
  return value.replace(UNSTORABLE, (unit) => ESCAPE + unit.charCodeAt(0).toString(16).padStart(4, '0'));
}

function restoreRow(row: Record<string, unknown>): void {
  for (const column in row) {
    const value = row[column];
    if (typeof value !== 'string' || !value.includes(ESCAPE)) continue;
    row[column] = value.replace(ESCAPED, (_match, hex: string) => String.fromCharCode(parseInt(hex, 16)));
  }
}

/**
 * PostgreSQL refuses NUL, and UTF-8 turns every lone surrogate into the same character, which would merge two ids.
 * Both are stored as U+FFFF and four hex digits, on every connection of both engines.
 */
export async function escapeText(connection: DatabaseConnection): Promise<void> {
  const execute = connection.executeQuery.bind(connection);
  connection.executeQuery = async <R>(query: CompiledQuery): Promise<QueryResult<R>> => {
    const result = await execute<R>({ ...query, parameters: query.parameters.map(escapeValue) });
    for (const row of result.rows) restoreRow(row as Record<string, unknown>);
    return result;
  };
}
