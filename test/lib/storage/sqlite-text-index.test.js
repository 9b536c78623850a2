const assert = require('node:assert/strict');
const { join } = require('node:path');
const { sql } = require('kysely');
const { openStorage } = require('#lib/storage/storage');
const { scratchFolder } = require('#harness/storage');

describe("SQLite's text index", () => {
  let storage;
  beforeEach(async () => (storage = await openStorage({ engine: 'sqlite', file: join(scratchFolder(), 'a.sqlite') })));
  afterEach(() => storage.close());

  const rowsOf = async (query) => (await query.execute(storage.db)).rows;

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

  const wordsOf = (key) => Array.from({ length: 30 }, (_, n) => `1_w${((key * 31 + n) * 7919) % 20_011}`);
  const addWords = (first, count) => {
    const entries = Array.from({ length: count }, (_, n) => ({ key: first + n, tokens: wordsOf(first + n) }));
    return storage.unsyncedTransaction((tx) => storage.textIndex.add(tx, entries));
  };

  it('is purged of a word that a merge under way had copied', async () => {
    const { textIndex } = storage;
    await storage.transaction((tx) => textIndex.add(tx, [{ key: 1, tokens: ['0_zqsecret'] }]));
    await addWords(2, 700);
    await rowsOf(sql`insert into _am_text (_am_text, rank) values ('merge', -2)`);
    await storage.transaction((tx) => textIndex.remove(tx, [1]));
    const holdsIt = async () =>
      (await rowsOf(sql`select block from _am_text_data`)).some(({ block }) => block.includes('zqsecret'));
    assert.ok(await holdsIt());
    await textIndex.purge(async () => {});
    assert.ok(!(await holdsIt()));
  });

  it('is purged to the end while entries keep coming', async () => {
    await addWords(1, 100);
    let key = 100;
    await addWords(++key, 1);
    await storage.textIndex.purge(async () => {
      assert.ok(key < 200, 'The purge does not end.');
      for (let count = 0; count < 4; count++) await addWords(++key, 1);
    });
    assert.equal((await rowsOf(sql`select distinct segid from _am_text_idx`)).length, 1);
  });

  const automerge = async () => (await rowsOf(sql`select v from _am_text_config where k = 'automerge'`))[0]?.v ?? 4;
  const pageCount = async () => (await rowsOf(sql`select count(*) as pages from _am_text_data`))[0].pages;

  it('passes half a million removed tokens a few pages at a time, and keeps no trace of them', async () => {
    const { textIndex } = storage;
    await addWords(1, 10);
    const keys = Array.from({ length: 26 }, (_, n) => 100 + n);
    const letters = (n) => String.fromCodePoint(0x4e00 + (n % 20_000), 0x4e00 + ((n * 7) % 19_997));
    for (const key of keys) {
      const tokens = Array.from({ length: 20_000 }, (_, n) => `zq_${letters(key * 20_000 + n)}ending`);
      await storage.unsyncedTransaction((tx) => textIndex.add(tx, [{ key, tokens }]));
    }
    const counts = [await pageCount()];
    await textIndex.beforePurge(() => storage.transaction((tx) => textIndex.remove(tx, keys)));
    await textIndex.purge(async () => void counts.push(await pageCount()));
    counts.push(await pageCount());
    const mostInAStep = Math.max(...counts.slice(1).map((count, index) => counts[index] - count));
    assert.ok(counts[0] > 1_000 && mostInAStep < 350, `${mostInAStep} of ${counts[0]} pages`);
    const left = await rowsOf(sql`select block from _am_text_data union all select term from _am_text_idx`);
    assert.ok(!left.some(({ block }) => block.includes('zq_')));
    assert.deepEqual(await textIndex.find([wordsOf(3)[0]], 5), [[3]]);
    assert.equal(await automerge(), 4);
  });

  it('leaves the merges for removed entries to small steps after the commit', async () => {
    const { textIndex } = storage;
    await addWords(1, 3_000);
    const holdsRemoved = async () =>
      (await rowsOf(sql`select 1 from _am_text_data where id >= ${2n ** 53n}`)).length > 0;
    const keys = Array.from({ length: 1_000 }, (_, n) => 1 + n);
    await storage.transaction((tx) => textIndex.remove(tx, keys));
    assert.ok(await holdsRemoved());
    await textIndex.afterRemoval(async () => {});
    assert.ok(!(await holdsRemoved()));
    await addWords(4_000, 1);
    assert.equal(await automerge(), 4);
  });

  it('holds its merges once half a million tokens are removed, and purges them afterwards', async () => {
    const { textIndex } = storage;
    const tokens = Array.from({ length: 20_000 }, (_, n) => `zq_${n}`);
    const keys = Array.from({ length: 25 }, (_, n) => 100 + n);
    await storage.transaction((tx) =>
      textIndex.add(
        tx,
        keys.map((key) => ({ key, tokens })),
      ),
    );
    for (const key of keys) await storage.unsyncedTransaction((tx) => textIndex.remove(tx, [key]));
    await addWords(1, 1);
    assert.equal(await automerge(), 0);
    await textIndex.afterRemoval(async () => {});
    assert.equal(await automerge(), 4);
    assert.ok(!(await rowsOf(sql`select block from _am_text_data`)).some(({ block }) => block.includes('zq_')));
  });

  it('holds its merges until the last of two erasures is purged', async () => {
    const { textIndex } = storage;
    await textIndex.beforePurge(async () => {
      await textIndex.beforePurge(async () => {});
      await textIndex.purge(async () => {});
      await addWords(1, 1);
      assert.equal(await automerge(), 0);
    });
    await textIndex.purge(async () => {});
    assert.equal(await automerge(), 4);
  });

  it('is purged of a word when a turn comes while a single segment is rewritten', async () => {
    const { textIndex } = storage;
    const tokensOf = (key) => Array.from({ length: 2_000 }, (_, n) => `1_${n}x${key}${'y'.repeat(60)}`);
    const entries = Array.from({ length: 20 }, (_, n) => ({ key: 2 + n, tokens: tokensOf(n) }));
    await storage.transaction((tx) => textIndex.add(tx, [{ key: 1, tokens: ['1_2zqsecret'] }]));
    await storage.transaction((tx) => textIndex.add(tx, entries));
    await rowsOf(sql`insert into _am_text (_am_text, rank) values ('merge', -550)`);
    await storage.transaction((tx) => textIndex.remove(tx, [1]));
    let steps = 0;
    await textIndex.purge(async () => ++steps === 2 && addWords(100, 1));
    assert.ok(!(await rowsOf(sql`select block from _am_text_data`)).some(({ block }) => block.includes('zqsecret')));
  });

  it('merges by itself again after an erasure that was cut off', async () => {
    const file = join(scratchFolder(), 'b.sqlite');
    await storage.close();
    storage = await openStorage({ engine: 'sqlite', file });
    await storage.textIndex.beforePurge(async () => {});
    await addWords(1, 1);
    assert.equal(await automerge(), 0);
    await storage.close();
    storage = await openStorage({ engine: 'sqlite', file });
    await addWords(2, 1);
    assert.equal(await automerge(), 4);
  });
});
