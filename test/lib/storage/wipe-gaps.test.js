const assert = require('node:assert/strict');
const { join } = require('node:path');
const Database = require('better-sqlite3');
const { sql } = require('kysely');
const { openStorage } = require('#lib/storage/storage');
const { scratchFolder } = require('#harness/storage');
const { storedText } = require('#support/stored-text');

const ROWS = 12_000;

describe('erasing deleted text from a SQLite file', () => {
  const HEADERS = { usual: '', 'with small pages and auto_vacuum': 'pragma page_size = 1024; pragma auto_vacuum = 2;' };
  for (const [kind, pragmas] of Object.entries(HEADERS)) {
    it(`removes the copies that deleting leaves, while writes go on (${kind})`, async () => {
      const config = { engine: 'sqlite', file: join(scratchFolder(), 'memory.sqlite') };
      new Database(config.file).exec(`${pragmas} create table notes (text primary key, body) without rowid`).close();
      const storage = await openStorage(config);
      let written = 0;
      // Keys in a scattered order make rows move between pages. Every tenth row is a secret, and some are long.
      const write = (count, word) =>
        sql`insert into notes with recursive numbers(n) as (
            select ${BigInt(written + 1)} union all select n + 1 from numbers where n < ${BigInt((written += count))})
          select (n * 7919 % 100003) || iif(n % 10 = 0, ${word}, 'kept'),
            printf('%.*c', iif(n % 97 = 0, 9000, n * 31 % 400), 'x') from numbers`.execute(storage.db);
      await write(ROWS, 'SECRET');
      await sql`delete from notes where text like '%SECRET'`.execute(storage.db);
      await sql`pragma wal_checkpoint(truncate)`.execute(storage.db);
      assert.ok((await storedText(config)).includes('SECRET'), 'Deleting alone leaves copies.');

      await storage.eraseDeleted(() => write(200, 'kept'));
      assert.ok(written > ROWS + 200, 'It took several steps.');
      await write(2_000, 'kept');
      assert.ok(!(await storedText(config)).includes('SECRET'));
      await storage.close();
      const database = new Database(config.file);
      assert.equal(database.pragma('integrity_check', { simple: true }), 'ok');
      assert.equal(database.prepare('select count(*) from notes').pluck().get(), written - ROWS / 10);
      database.close();
    });
  }
});
