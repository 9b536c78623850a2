const assert = require('node:assert/strict');
const { mkdirSync, readFileSync, writeFileSync } = require('node:fs');
const { join } = require('node:path');
const Database = require('better-sqlite3');
const { openStorage } = require('#lib/storage/storage');
const { eventually } = require('#harness/eventually');
const { scratchFolder } = require('#harness/storage');
const { assertError, useAgent } = require('#support/use-rig');

describe('failures of storage', () => {
  let rig;
  useAgent((started) => (rig = started));

  async function withStorage(work) {
    const storage = await openStorage(rig.storage);
    return work(storage.db).finally(() => storage.close());
  }

  it('report a table of another shape at deploy, and leave it alone', async () => {
    await rig.reset();
    await withStorage(async (db) => {
      await db.schema.createTable('orders').addColumn('item', 'text').execute();
      await db.insertInto('orders').values({ item: 'pump' }).execute();
    });
    await rig.deploy({ memory: { facts: 'orders' } });
    await eventually(() => assert.match(rig.nodeRed.log(), /"orders" exists but is no Facts store/));
    assertError(await rig.send('Hi'), 'invalid-config', /left untouched/);
    assert.deepEqual(await withStorage((db) => db.selectFrom('orders').selectAll().execute()), [{ item: 'pump' }]);
  });

  it('refuse a database from a newer release', async () => {
    await rig.reset();
    await rig.say('Hi');
    await withStorage((db) => db.updateTable('_am_meta').set({ value: '99' }).execute());
    await rig.nodeRed.restart();
    assertError(await rig.send('Hi'), 'storage-error', /version 99, from a newer release/);
  });

  async function assertRefusedUntouched(file, pattern) {
    const before = readFileSync(file);
    await rig.reset();
    rig.storage = { engine: 'sqlite', file };
    await rig.deploy();
    assertError(await rig.send('Hi'), 'storage-error', pattern);
    assert.deepEqual(rig.server.requests, []);
    assert.ok(readFileSync(file).equals(before));
  }

  it('leave a corrupt or newer SQLite file byte for byte as it was', async () => {
    const [corrupt, newer] = ['corrupt', 'newer'].map((name) => join(scratchFolder(), name));
    writeFileSync(corrupt, 'not a database, '.repeat(500));
    await assertRefusedUntouched(corrupt, /damaged or is no SQLite database/);
    new Database(newer)
      .exec("create table _am_meta (key, value); insert into _am_meta values ('version', '2000')")
      .close();
    await assertRefusedUntouched(newer, /newer release/);
  });

  it('name a file that cannot be written, and recover without a deploy', async () => {
    // Permissions mean nothing to root, so this uses the header flag by which SQLite opens a file read-only.
    const file = join(scratchFolder(), 'read-only');
    await (await openStorage({ engine: 'sqlite', file })).close();
    const writable = readFileSync(file);
    writeFileSync(file, Buffer.from(writable).fill(3, 18, 19));
    await assertRefusedUntouched(file, /writable for Node-RED/);
    writeFileSync(file, writable);
    await rig.say('Hi');

    mkdirSync((rig.storage.file = join(scratchFolder(), 'folder')));
    await rig.deploy();
    assertError(await rig.send('Hi'), 'storage-error', /writable for Node-RED/);
  });
});
