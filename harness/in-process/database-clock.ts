// Leases, retries and reviews run on the database's clock, so a test's clock has to move that one too.
import Database from 'better-sqlite3';
import { execute } from '../postgres';

/** SQLite, reading the present from `Date`. */
export class SqliteOnProcessClock extends Database {
  constructor(...parameters: ConstructorParameters<typeof Database>) {
    super(...parameters);
    this.function('unixepoch', (time) =>
      time === 'subsec' ? Date.now() / 1000 : Math.floor(Date.parse(String(time)) / 1000),
    );
  }

  /** No test inside a process can cut the power, so none waits for the disk. */
  override pragma(source: string, options?: Database.PragmaOptions): unknown {
    return super.pragma(source.replace(/^synchronous = \w+$/, 'synchronous = off'), options);
  }
}

/** `freshDatabaseUrl` lets a function in `public` come before the built-in one. */
export function setPostgresAhead(url: string, ms: number): Promise<void> {
  return execute(
    url,
    `create or replace function public.statement_timestamp() returns timestamptz language sql stable
     as $$ select pg_catalog.statement_timestamp() + interval '${ms} milliseconds' $$`,
  );
}
