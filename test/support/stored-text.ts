import assert from 'node:assert/strict';
import { existsSync, readFileSync } from 'node:fs';
import { sql } from 'kysely';
import type { StorageConfig } from '../../lib/storage/engine';
import { openStorage } from '../../lib/storage/storage';

/** All that a database holds: the bytes of SQLite's files, or every row on PostgreSQL. */
export async function storedText(config: StorageConfig): Promise<string> {
  if (config.engine === 'sqlite') {
    const files = [config.file, `${config.file}-wal`].filter((file) => existsSync(file));
    return files.map((file) => readFileSync(file, 'utf8')).join('\n');
  }
  const storage = await openStorage(config);
  try {
    const tables = await sql<{ name: string }>`
      select tablename as name from pg_tables where schemaname = current_schema()`.execute(storage.db);
    const dumps = tables.rows.map(({ name }) => sql`select * from ${sql.id(name)}`.execute(storage.db));
    return JSON.stringify((await Promise.all(dumps)).map(({ rows }) => rows));
  } finally {
    await storage.close();
  }
}

/** Fails with the text around the first place that holds `marker`, in any case. */
export async function assertNotStored(config: StorageConfig, marker: string): Promise<void> {
  const text = await storedText(config);
  const at = text.search(new RegExp(marker, 'i'));
  if (at >= 0) assert.fail(`"${marker}" is stored: ${text.slice(Math.max(at - 60, 0), at + 120)}`);
}
