import type { Database } from 'better-sqlite3';
import type { SqliteStatement } from 'kysely';
import { escapedJsonOf, escapeValue, restoreValue } from '../escape-text';

/**
 * SQLite plans a statement anew on every run if a bare parameter is its limit or is compared for equality, which
 * takes longer than most of ours do. So a query that needs a partial index must give its condition as a literal.
 */
function withFixedPlan(sql: string): string {
  return sql.replace(/(limit |= |in \()\?/g, '$1+?');
}

/** A list goes in as JSON, for `json_each`. */
function bindable(parameters: readonly unknown[]): unknown[] {
  return parameters.map((value) => (Array.isArray(value) ? escapedJsonOf(value) : escapeValue(value)));
}

/** Reads rows as arrays and names their values here: the driver takes twice as long to make objects, and slow ones. */
export function prepareStatement(database: Database, sql: string): SqliteStatement {
  const statement = database.prepare<[readonly unknown[]], unknown[]>(withFixedPlan(sql));
  if (statement.reader) statement.raw();
  let names: string[] = [];
  function toRow(values: unknown[]): Record<string, unknown> {
    // `select *` has more columns after a migration.
    if (names.length !== values.length) names = statement.columns().map(({ name }) => name);
    const row: Record<string, unknown> = {};
    for (let index = 0; index < values.length; index++) row[names[index]!] = restoreValue(values[index]);
    return row;
  }
  const all = (parameters: readonly unknown[]): unknown[] => statement.all(bindable(parameters)).map(toRow);
  return {
    reader: statement.reader,
    run: (parameters) => statement.run(bindable(parameters)),
    all,
    iterate: (parameters) => all(parameters).values(),
  };
}
