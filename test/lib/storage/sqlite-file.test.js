const assert = require('node:assert/strict');
const { copyFileSync, existsSync, readdirSync, readFileSync, renameSync, rmSync } = require('node:fs');
const { dirname, join } = require('node:path');
const Database = require('better-sqlite3');
const { openStorage } = require('#lib/storage/storage');
const { StorageClient } = require('#lib/worker/storage-client');
const { eventually } = require('#harness/eventually');
const { functionNode } = require('#harness/http-flows');
const { ENGINE } = require('#harness/storage');
const { assertError, callsTools, gate, useAgent } = require('#support/use-rig');

(ENGINE === 'sqlite' ? describe : describe.skip)('the SQLite file', () => {
  let rig, file;
  useAgent((started) => (rig = started));

  beforeEach(async () => {
    await rig.reset({ agent: { context: 'full' } });
    rig.server.script(() => 'ok');
    await rig.say('First');
    ({ file } = rig.storage);
  });

  const setFact = () => rig.post('/memory', { action: 'facts.set', payload: { key: 'a', value: 1 } });

  const MISHAPS = {
    deleted: () => rmSync(file),
    'left without its log': () => rmSync(`${file}-wal`),
    'replaced by another': (copy) => renameSync(copy, file),
    'written over': (copy) => copyFileSync(copy, file),
  };
  for (const [mishap, happen] of Object.entries(MISHAPS)) {
    it(`fails the next write, before any model call, once it is ${mishap}`, async () => {
      const backup = await rig.act('backup');
      const saved = readFileSync(backup.file);
      await rig.say('Second');
      happen(backup.file);
      assertError(await setFact(), 'storage-error', /deleted or replaced/);
      assertError(await rig.send('Third'), 'storage-error', /deleted or replaced/);
      assert.equal(rig.server.requests.length, 2);
      await rig.nodeRed.deploy([]);
      if (/another|over/.test(mishap)) assert.ok(readFileSync(file).equals(saved), 'The new file is untouched.');
    });
  }

  it('can still be saved after it was deleted with its folder', async () => {
    rmSync(dirname(file), { recursive: true });
    assertError(await setFact(), 'storage-error', /run the backup action now/);
    const backup = await rig.act('backup');
    await rig.nodeRed.deploy([]);
    copyFileSync(backup.file, file);
    await rig.deploy({ agent: { context: 'full' } });
    await rig.say('Second');
    assert.deepEqual(rig.heard, ['First', 'ok', 'Second']);
  });

  it("goes on after another program's checkpoint", async () => {
    const other = new Database(file);
    other.pragma('wal_checkpoint(truncate)');
    other.close();
    await rig.say('Second');
  });

  it('is refused to a second instance, with the cause, until the first has gone', async () => {
    await assert.rejects(openStorage(rig.storage, { isOwner: true }), /in use by another Node-RED/);
    await rig.say('Second');
    await rig.nodeRed.deploy([]);
    await (await openStorage(rig.storage, { isOwner: true })).close();
  });

  it('is backed up only into its own folder, and a name that is used again replaces its copy', async () => {
    for (const name of ['../up', '/tmp/x', 'a/b', 'a\\b', '..', ''])
      assertError(await rig.post('/memory', { action: 'backup', payload: { name } }), 'invalid-input', /no folder/);
    await rig.act('backup', { name: 'monday' });
    await rig.say('Second');
    const backup = await rig.act('backup', { name: 'monday.sqlite' });
    assert.equal(backup.file, join(dirname(file), 'backups', 'monday.sqlite'));
    assert.deepEqual(readdirSync(dirname(backup.file)), ['monday.sqlite']);
    assert.equal(readFileSync(backup.file).length, backup.bytes);
    assert.ok(readFileSync(backup.file).includes('Second'));
  });

  it('makes a turn wait out a long lock, and says why in the status', async () => {
    const clock = await rig.startClock();
    const keep = functionNode('keep', 'node.warn(`status: ${msg.status.text}`);');
    await rig.deploy({ nodes: [{ id: 'status', type: 'status', scope: ['agent'], wires: [['keep']] }, keep] });
    rig.server.script(callsTools({ name: 'memory_write', input: { key: 'city', value: 'Bern' } }));
    await rig.act('facts.list');
    const other = new Database(file).exec('begin immediate');
    const turn = rig.say('Second');
    try {
      await clock.until(() => assert.match(rig.nodeRed.log(), /status: waiting: database locked/));
      await clock.pass(30_000, 3_000);
    } finally {
      other.close();
    }
    assert.equal((await clock.during(turn)).payload, 'Stored "city".');
  });

  it('loses no answer to a write lock that outlasts a deploy, and says that it is locked', async () => {
    const clock = await rig.startClock();
    const answer = gate();
    rig.server.script(() => answer.then(() => 'paid for'));
    const key = `sk-${'a1B2'.repeat(8)}`;
    const turns = Array.from({ length: 10 }, (_, sessionId) => rig.send(`Hi ${key}`, { sessionId }));
    await eventually(() => assert.equal(rig.server.requests.length, 11));
    const other = new Database(file).exec('begin immediate');
    const client = StorageClient.acquire(rig.storage);
    try {
      answer.open();
      for (const reply of await clock.during(Promise.all(turns))) assert.equal(reply.payload, 'paid for');
      assert.equal(client.trouble, 'locked');
      for (const name of readdirSync(`${file}-held`))
        assert.ok(!readFileSync(join(`${file}-held`, name)).includes(key));
      const started = Date.now();
      await clock.during(
        client.release().then(() => rig.nodeRed.deploy([])),
        100,
      );
      assert.ok(Date.now() - started < 15_000);
      await clock.during(rig.deploy({ agent: { context: 'full' } }));
    } finally {
      other.close();
    }
    for (const sessionId of turns.keys()) {
      await clock.during(rig.say('Again', { sessionId }));
      assert.deepEqual(rig.heard, ['Hi [redacted]', 'paid for', 'Again']);
    }
    assert.ok(!existsSync(`${file}-held`));
  });
});
