const assert = require('node:assert/strict');
const { sql } = require('kysely');
const { STORED_KINDS, TRANSFERS } = require('#lib/lifecycle/stored-kinds');
const { openStorage } = require('#lib/storage/storage');
const { freshStorageConfig } = require('#harness/storage');

const TABLES = {
  // A "shadow" table is a part of the text index.
  sqlite: sql`select name from pragma_table_list where type in ('table', 'virtual') and name not like 'sqlite%'`,
  postgres: sql`select tablename as name from pg_tables where schemaname = current_schema()`,
};

describe('the stored kinds', () => {
  let storage;
  before(async () => (storage = await openStorage(await freshStorageConfig())));
  after(() => storage.close());

  it('claim every table of the database, each once', async () => {
    for (const kind of ['facts', 'events']) await storage.ensureStore(kind, kind);
    const { rows } = await TABLES[storage.kind].execute(storage.db);
    assert.deepEqual(STORED_KINDS.flatMap(({ tables }) => tables).sort(), rows.map(({ name }) => name).sort());
  });

  it('import every list that they export', () => {
    for (const transfer of TRANSFERS)
      assert.deepEqual(Object.keys(transfer.import(storage)).sort(), transfer.sections.map(({ path }) => path).sort());
  });
});
