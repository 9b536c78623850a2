const assert = require('node:assert/strict');
const { sql } = require('kysely');
const { prepared } = require('#lib/storage/prepared');
const { openTestStorage } = require('#harness/storage');

describe('a prepared statement', () => {
  let storage;
  before(async () => (storage = await openTestStorage()));
  after(() => storage.close());

  const text = (value) => sql`cast(${value} as text)`;

  it('is built once for a shape, and runs with the values of each call', async () => {
    let builds = 0;
    const select = prepared((_db, { user, rows }, label) => {
      builds += 1;
      const who = user === null ? sql`'nobody'` : text(user);
      const parts = [sql.lit(label), who, text('and'), ...rows.map(({ word }) => text(word)), who];
      return sql`select ${sql.join(parts, sql` || ' ' || `)} as said`;
    });
    const said = async (user, words, label = 'a', db = storage.db) =>
      (await select(db, { user, rows: words.map((word) => ({ word })) }, label)).rows[0].said;
    assert.equal(await said('ada', ['x']), 'a ada and x ada');
    assert.equal(
      await storage.transaction((tx) => said('bo\0\ud800', ['y'], 'a', tx)),
      'a bo\0\ud800 and y bo\0\ud800',
    );
    assert.equal(builds, 1);
    assert.equal(await said(null, ['x']), 'a nobody and x nobody');
    assert.equal(await said('ada', ['x', 'y']), 'a ada and x y ada');
    assert.equal(await said('ada', ['x'], 'b'), 'b ada and x ada');
    const many = Array.from({ length: 130 }, (_, n) => `w${n}`);
    assert.equal(await said('ada', many), `a ada and ${many.join(' ')} ada`);
  });

  it('takes lists of any length, of words or of numbers', async () => {
    const select = prepared((_db, { list }, engine) => sql`select list.value as item from ${engine.list(list)}`);
    const unusual = ['b\0', 'c\uffff', '\uffff0041', '\ud800', '\\u0000'];
    for (const list of [['a'], unusual, ...unusual.map((word) => ['a', word]), [3, 4, 5], []]) {
      const { rows } = await select(storage.db, { list }, storage);
      assert.deepEqual(
        rows.map(({ item }) => item),
        list,
      );
    }
  });

  it('refuses to be built from what a value says', () => {
    const run = (build, values) => () => prepared(build)(storage.db, values);
    assert.throws(
      run((_db, { user }) => sql`select ${`${user}!`}`, { user: 'ada' }),
      /only pass its values on/,
    );
    assert.throws(
      run((_db, { ids }) => sql`select ${sql.join(ids)}`, { ids: ['a'] }),
      /not among the parameters/,
    );
  });
});
