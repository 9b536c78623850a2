import type { Database } from 'better-sqlite3';
import {
  type CompiledQuery,
  type DatabaseConnection,
  type Driver,
  type QueryResult,
  SqliteDialect,
  SqliteDriver,
  type SqliteStatement,
} from 'kysely';
import { LRUCache } from 'lru-cache';
import { DatabaseFile } from './database-file';
import { FileHealth } from './file-health';
import { prepareStatement } from './prepare-statement';

const CACHED_STATEMENTS = 200;
/** Longer statements are bulk inserts, which are large and rarely repeat. */
const MAX_CACHED_SQL = 4_000;
const READ = /^\s*select\b/;
const WRITE = /^\s*(insert|update|delete)\b/;
const LEASE_WRITE = /^(insert into|update|delete from) "_am_leases"/;

export function sqliteDialect(database: Database, file: DatabaseFile, health: FileHealth): SqliteDialect {
  const statements = new LRUCache<string, SqliteStatement>({ max: CACHED_STATEMENTS });
  function prepare(sql: string): SqliteStatement {
    let statement = statements.get(sql);
    if (!statement) {
      statement = prepareStatement(database, sql);
      if (sql.length <= MAX_CACHED_SQL) statements.set(sql, statement);
    }
    return statement;
  }
  async function onCreateConnection(connection: DatabaseConnection): Promise<void> {
    const execute = connection.executeQuery.bind(connection);
    connection.executeQuery = <R>(query: CompiledQuery): Promise<QueryResult<R>> => {
      if (READ.test(query.sql)) return execute<R>(query).catch((error: unknown) => health.fail(error));
      // Outside a transaction, a statement that writes is one of its own. Leases are no part of the file.
      const writes = !database.inTransaction && WRITE.test(query.sql) && !LEASE_WRITE.test(query.sql);
      function run(): Promise<QueryResult<R>> {
        const mayCommit = writes || database.inTransaction;
        const result = execute<R>(query);
        // The statement has run by now, and its commit may have emptied the log into the file.
        if (mayCommit && !database.inTransaction) file.remember();
        return result;
      }
      return writes ? health.write(run) : run().catch((error: unknown) => health.fail(error));
    };
  }
  const config = { database: { prepare, close: (): void => void database.close() }, onCreateConnection };

  class WritingDriver extends SqliteDriver {
    // A deferred transaction that later writes fails at once, without waiting, if another program holds the file.
    override async beginTransaction(): Promise<void> {
      prepare('begin immediate').run([]);
    }
    // A full disk rolls back by itself; a second rollback would hide that error behind its own.
    override async rollbackTransaction(): Promise<void> {
      if (database.inTransaction) prepare('rollback').run([]);
    }
  }
  return new (class extends SqliteDialect {
    override createDriver(): Driver {
      return new WritingDriver(config);
    }
  })(config);
}
