import type { Database } from 'better-sqlite3';
import type { SqliteStatement } from 'kysely';

/** SQLite plans a statement anew each time that a bare parameter is bound as its limit. */
function withFixedPlan(sql: string): string {
  return sql.replaceAll('limit ?', 'limit +?');
}

/** Reads rows as arrays and names their values here: the driver takes twice as long to make objects, and slow ones. */
export function prepareStatement(database: Database, sql: string): SqliteStatement {
  const statement = database.prepare<[readonly unknown[]], unknown[]>(withFixedPlan(sql));
  if (!statement.reader) return statement;
  statement.raw();
  let names: string[] = [];
  function toRow(values: unknown[]): Record<string, unknown> {
    // `select *` has more columns after a migration.
    if (names.length !== values.length) names = statement.columns().map(({ name }) => name);
    const row: Record<string, unknown> = {};
    for (let index = 0; index < values.length; index++) row[names[index]!] = values[index];
    return row;
  }
  return {
    reader: true,
    run: (parameters) => statement.run(parameters),
    all: (parameters) => statement.all(parameters).map(toRow),
    iterate: (parameters) => statement.all(parameters).map(toRow).values(),
  };
}
