import { accessSync, constants, existsSync, mkdirSync } from 'node:fs';
import { dirname } from 'node:path';
import Database from 'better-sqlite3';
import { Kysely, sql } from 'kysely';
import { AgentError, messageOf } from '../../common/agent-error';
import type { Engine } from '../engine';
import { createLeaseTable } from '../leases';
import { migrate, readVersion } from '../migrate';
import type { Tables } from '../tables';
import { sqliteDialect } from './sqlite-dialect';
import { sqliteTextIndex } from './sqlite-text-index';

const SETTINGS = [
  'secure_delete = on',
  'journal_mode = wal',
  'synchronous = full',
  'temp_store = memory',
  'cache_size = -8000',
  'journal_size_limit = 8000000',
];

/**
 * `secure_delete` zeroes a deleted row, but not the stale copies that moving it between pages has left behind.
 * A connection of its own puts the working copy on disk instead of in memory.
 */
function rewriteFile(file: string): void {
  const database = new Database(file);
  try {
    database.exec('pragma synchronous = full; vacuum');
  } catch (error) {
    throw new AgentError(
      'storage-error',
      `The data is deleted, but traces may be left, because the database file could not be rewritten (${messageOf(error)}). That needs free space of twice its size. Run this again.`,
    );
  } finally {
    database.close();
  }
}

function sqliteEngine(database: Database.Database): Engine {
  const db = new Kysely<Tables>({ dialect: sqliteDialect(database) });
  return {
    kind: 'sqlite',
    db,
    textType: sql`text`,
    sequence: [sql`integer`, (column) => column.primaryKey()],
    now: sql<number>`cast(unixepoch('subsec') * 1000 as integer)`,
    textIndex: sqliteTextIndex(db),
    list: (values) => sql`json_each(${JSON.stringify(values)}) as list`,
    transaction: (work) => db.transaction().execute(work),
    unsyncedTransaction: (work) =>
      db.connection().execute((connection) => {
        database.pragma('synchronous = normal');
        return connection
          .transaction()
          .execute(work)
          .finally(() => database.pragma('synchronous = full'));
      }),
    // One writer at a time needs no locks.
    lock: async () => {},
    skipLocked: (query) => query,
    publish: async () => {},
    async columnsOf(on, table) {
      const { rows } = await sql<{ name: string }>`select name from pragma_table_info(${table})`.execute(on);
      return rows.map((row) => row.name);
    },
    async tableNames() {
      const { rows } = await sql<{ name: string }>`select lower(name) as name from sqlite_schema`.execute(db);
      return rows.map((row) => row.name);
    },
    async rejectUpdates(tx, table) {
      await sql`create trigger ${sql.id(`_am_guard_of_${table}`)} before update on ${sql.id(table)}
        begin select raise(abort, 'events are append-only'); end`.execute(tx);
    },
    async eraseDeleted() {
      // Holding the connection keeps every transaction out meanwhile.
      await db.connection().execute(async () => rewriteFile(database.name));
      const { rows } = await sql<{ busy: number }>`pragma wal_checkpoint(truncate)`.execute(db);
      if (!rows[0]?.busy) return;
      throw new AgentError(
        'storage-error',
        'The data is deleted, but another program is reading the database, so its text is still in the write-ahead log. Close that program and run this again.',
      );
    },
    async close() {
      database.close();
    },
  };
}

export async function openSqlite(file: string): Promise<Engine> {
  mkdirSync(dirname(file), { recursive: true, mode: 0o700 });
  // Opening it would leave side files that are just as unwritable.
  if (existsSync(file)) accessSync(file, constants.W_OK);
  const database = new Database(file);
  const engine = sqliteEngine(database);
  try {
    // Before any setting that writes, so that a newer or foreign file is refused untouched.
    await readVersion(engine, engine.db);
    for (const setting of SETTINGS) database.pragma(setting);
    await migrate(engine);
    // SQLite quietly opens an unwritable file read-only, and stays so. Failing now lets the next use open it anew.
    database.exec('delete from _am_meta where false');
    // One process owns the file, so its leases end with it and a restart need not wait for them to expire.
    await createLeaseTable(engine, engine.db);
    return engine;
  } catch (error) {
    database.close();
    throw error;
  }
}
