import { accessSync, constants, existsSync, mkdirSync, realpathSync } from 'node:fs';
import { dirname } from 'node:path';
import Database from 'better-sqlite3';
import { Kysely } from 'kysely';
import { AgentError } from '../../common/agent-error';
import type { EngineOptions } from '../engine';
import { isLocked } from '../error-codes';
import type { Db, Tables } from '../tables';
import { DatabaseFile, sizeOf } from './database-file';
import { FileHealth, isSound } from './file-health';
import { sqliteDialect } from './sqlite-dialect';
import { WriteAheadLog } from './write-ahead-log';

/** One connection to a file, and what watches over it. */
export interface OpenFile {
  database: Database.Database;
  db: Db;
  file: DatabaseFile;
  log: WriteAheadLog;
  health: FileHealth;
  /** Runs `work` between transactions. */
  alone<T>(work: () => T): Promise<T>;
  close(): void;
}

/**
 * Leases are kept in memory, so a second instance would run the same jobs and mix the turns of a session.
 * The lock is SQLite's, on an empty file of its own, so it ends with the process and keeps no reader out.
 */
function takeOwnership(path: string): Database.Database {
  const lock = new Database(`${path}-lock`, { timeout: 0 });
  try {
    return lock.exec('pragma journal_mode = memory; begin exclusive');
  } catch (error) {
    lock.close();
    if (!isLocked(error)) throw error;
    throw new AgentError(
      'storage-error',
      `The SQLite database ${path} is in use by another Node-RED. Stop that one, give each its own file, or use PostgreSQL to share a memory.`,
    );
  }
}

/** A log outlives a crash. If the file was replaced since, SQLite would mix the two for good. */
function checkLeftLog(file: DatabaseFile): void {
  if (sizeOf(file.log) === 0 || sizeOf(file.path) === 0) return;
  if (file.usesLog) {
    const reader = new Database(file.path, { readonly: true });
    try {
      if (isSound(reader)) return;
    } finally {
      reader.close();
    }
  }
  throw new AgentError(
    'storage-error',
    `The SQLite database ${file.path} is damaged, or does not belong with the log beside it. Both were left untouched. If you have restored a backup, delete ${file.log}; otherwise restore one.`,
  );
}

/** The last connection to close writes the log into the file, unless it is one that cannot write. */
function closeUntouched(database: Database.Database): void {
  let reader: Database.Database | undefined;
  try {
    reader = new Database(database.name, { readonly: true });
    reader.pragma('schema_version');
  } catch {
    // There is no file left to protect, or it is no database.
  }
  database.close();
  reader?.close();
}

export function openFile(given: string, { isOwner, onTrouble = () => {} }: EngineOptions): OpenFile {
  mkdirSync(dirname(given), { recursive: true, mode: 0o700 });
  // Opening it would leave side files that are just as unwritable.
  if (existsSync(given)) accessSync(given, constants.W_OK);
  const held: { close(): unknown }[] = [];
  const close = (): void => held.splice(0).forEach((each) => each.close());
  try {
    // This reads nothing yet.
    const database = new Database(given, { timeout: 0 });
    held.push(database);
    // SQLite keeps its log beside the file that a link points to.
    const path = realpathSync(given);
    if (isOwner) held.push(takeOwnership(path));
    const file = new DatabaseFile(path);
    held.splice(1, 0, file);
    checkLeftLog(file);
    const health = new FileHealth(database, file, onTrouble);
    const db = new Kysely<Tables>({ dialect: sqliteDialect(database, file, health) });
    return {
      database,
      db,
      file,
      health,
      log: new WriteAheadLog(database, file),
      alone: (work) => db.connection().execute(async () => work()),
      close() {
        if (!database.open) return;
        if (health.isRuined || file.change() !== 'none') closeUntouched(database);
        close();
      },
    };
  } catch (error) {
    close();
    throw error;
  }
}
