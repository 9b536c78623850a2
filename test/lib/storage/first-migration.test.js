const assert = require('node:assert/strict');
const { copyFileSync, readFileSync } = require('node:fs');
const { join } = require('node:path');
const { gunzipSync } = require('node:zlib');
const Database = require('better-sqlite3');
const { Kysely, PostgresDialect, SqliteDialect, sql } = require('kysely');
const { Pool } = require('pg');
const { createFirstSchema } = require('#lib/storage/migrations/001/index');
const { execute } = require('#harness/postgres');
const { ENGINE, freshStorageConfig } = require('#harness/storage');

const fixture = (name) => join(__dirname, '../../fixtures/release-1', name);

const ENGINES = {
  sqlite: {
    dialect: ({ file }) => new SqliteDialect({ database: new Database(file) }),
    restore: ({ file }) => copyFileSync(fixture('memory.sqlite'), file),
    schema: sql`select tbl_name as name, coalesce(sql, name) as part from sqlite_schema`,
  },
  postgres: {
    dialect: ({ url }) => new PostgresDialect({ pool: new Pool({ connectionString: url }) }),
    restore: ({ url }) => execute(url, gunzipSync(readFileSync(fixture('postgres.sql.gz'))).toString()),
    schema: sql`
      select table_name as name, concat_ws(' ', ordinal_position, column_name, udt_name, collation_name, is_nullable,
        identity_generation, column_default) as part from information_schema.columns
      union all select tablename, indexdef from pg_indexes
      union all select conrelid::regclass::text, conname || pg_get_constraintdef(oid) from pg_constraint`,
  },
};

async function schemaOf(config, prepare) {
  const db = new Kysely({ dialect: ENGINES[ENGINE].dialect(config) });
  try {
    await prepare?.(db);
    const { rows } = await ENGINES[ENGINE].schema.execute(db);
    const own = rows.filter(({ name }) => name.startsWith('_am_'));
    return own.map(({ name, part }) => `${name}: ${part.replace(/\s+/g, ' ')}`).sort();
  } finally {
    await db.destroy();
  }
}

describe('the first migration', () => {
  it('makes exactly the schema of the first release', async () => {
    const [released, fresh] = [await freshStorageConfig(), await freshStorageConfig()];
    await ENGINES[ENGINE].restore(released);
    const expected = await schemaOf(released);
    assert.ok(expected.length > 30);
    assert.deepEqual(await schemaOf(fresh, (db) => createFirstSchema({ kind: ENGINE }, db)), expected);
  });
});
