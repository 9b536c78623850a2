import type { Database, Statement } from 'better-sqlite3';
import { type Driver, SqliteDialect, SqliteDriver } from 'kysely';
import { LRUCache } from 'lru-cache';
import { escapeText } from '../escape-text';

const CACHED_STATEMENTS = 200;
/** Longer statements are bulk inserts, which are large and rarely repeat. */
const MAX_CACHED_SQL = 4_000;

export function sqliteDialect(database: Database): SqliteDialect {
  const statements = new LRUCache<string, Statement>({ max: CACHED_STATEMENTS });
  function prepare(sql: string): Statement {
    let statement = statements.get(sql);
    if (!statement) {
      statement = database.prepare(sql);
      if (sql.length <= MAX_CACHED_SQL) statements.set(sql, statement);
    }
    return statement;
  }
  const config = { database: { prepare, close: (): void => void database.close() }, onCreateConnection: escapeText };

  class WritingDriver extends SqliteDriver {
    // A deferred transaction that later writes fails at once, without waiting, if another program holds the file.
    override async beginTransaction(): Promise<void> {
      prepare('begin immediate').run();
    }
    // A full disk rolls back by itself; a second rollback would hide that error behind its own.
    override async rollbackTransaction(): Promise<void> {
      if (database.inTransaction) prepare('rollback').run();
    }
  }
  return new (class extends SqliteDialect {
    override createDriver(): Driver {
      return new WritingDriver(config);
    }
  })(config);
}
