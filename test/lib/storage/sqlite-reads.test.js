const assert = require('node:assert/strict');
const { join } = require('node:path');
const { sql } = require('kysely');
const { openStorage } = require('#lib/storage/storage');
const { scratchFolder } = require('#harness/storage');

describe('reading from SQLite', () => {
  let storage;
  beforeEach(async () => (storage = await openStorage({ engine: 'sqlite', file: join(scratchFolder(), 'a.sqlite') })));
  afterEach(() => storage.close());

  const rowsOf = async (query) => (await query.execute(storage.db)).rows;

  it('names the values of a statement that was prepared before its table got another column', async () => {
    const read = () => rowsOf(sql`select pumps.*, 'last' as mark from pumps where name = ${'P1'} limit ${1}`);
    await rowsOf(sql`create table pumps as select 'P1' as name, null as hall`);
    assert.deepEqual(await read(), [{ name: 'P1', hall: null, mark: 'last' }]);
    await rowsOf(sql`alter table pumps add column bar default 6`);
    assert.deepEqual(await read(), [{ name: 'P1', hall: null, bar: 6, mark: 'last' }]);
  });
});
