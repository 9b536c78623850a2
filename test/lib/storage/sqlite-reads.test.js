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

  it('keeps the text index in few segments while searches have many tokens, and finds the same', async () => {
    const { textIndex } = storage;
    const many = Array.from({ length: 100 }, (_, n) => `1_word${n}`);
    const segments = async () => (await rowsOf(sql`select distinct segid from _am_text_idx`)).length;
    const add = (key) => storage.transaction((tx) => textIndex.add(tx, [{ key, tokens: [many[key % 2]] }]));
    for (let key = 1; key <= 10; key++) await textIndex.find(many.slice(0, 5), 50).then(() => add(key));
    assert.equal(await segments(), 10);
    for (let key = 11; key <= 14; key++) await textIndex.find(many, 50).then(() => add(key));
    assert.ok((await segments()) <= 3, `${await segments()} segments`);
    assert.deepEqual(await textIndex.find(many.slice(0, 2), 3), [
      [14, 12, 10],
      [13, 11, 9],
    ]);
  });
});
