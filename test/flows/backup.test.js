const assert = require('node:assert/strict');
const { copyFileSync, readFileSync, rmSync } = require('node:fs');
const Database = require('better-sqlite3');
const { ENGINE } = require('#harness/storage');
const { assertError, useRig } = require('#support/use-rig');

(ENGINE === 'sqlite' ? describe : describe.skip)('a backup', () => {
  let rig;
  useRig((started) => (rig = started));

  const runIdsOf = async (sessionId) =>
    (await rig.act('events.list', { method: 'agent.response', limit: 1000 }, { sessionId })).map(({ runId }) => runId);

  it('that was made while turns went on restores after a kill, and is never mixed with the old log', async () => {
    await rig.reset();
    rig.server.script(() => 'ok');
    const filler = Array.from({ length: 200 }, (_, n) => ({ role: 'user', text: `${n} ${'filler '.repeat(3_000)}` }));
    await rig.act('messages.add', filler, { sessionId: 'filler' });
    const answered = [(await rig.say('First', { sessionId: 'a' })).agent.runId];
    let isDone = false;
    const backingUp = rig.act('backup').finally(() => (isDone = true));
    while (!isDone) answered.push((await rig.say('Meanwhile', { sessionId: 'a' })).agent.runId);
    const backup = await backingUp;
    await rig.say('Too late', { sessionId: 'b' });

    const { file } = rig.storage;
    await rig.nodeRed.kill();
    copyFileSync(backup.file, file);
    const log = readFileSync(`${file}-wal`);
    await rig.nodeRed.restart();
    assertError(await rig.send('Hi'), 'storage-error', /left untouched.*delete .*-wal/);
    assert.ok(readFileSync(file).equals(readFileSync(backup.file)) && readFileSync(`${file}-wal`).equals(log));

    rmSync(`${file}-wal`);
    const restored = await runIdsOf('a');
    assert.ok(restored.length > 0);
    assert.deepEqual(restored, answered.slice(0, restored.length));
    assert.deepEqual(await runIdsOf('b'), []);
    await rig.say('Again', { sessionId: 'a' });
    const database = new Database(file, { readonly: true });
    assert.equal(database.pragma('integrity_check', { simple: true }), 'ok');
    database.close();
  });

  it('of another tool is refused untouched beside a log that does not fit it', async () => {
    await rig.reset();
    rig.server.script(() => 'ok');
    await rig.say('First');
    const { file } = rig.storage;
    const other = new Database(file);
    await other.backup(`${file}.copy`);
    const filler = Array.from({ length: 100 }, (_, n) => ({ role: 'user', text: `${n} ${'filler '.repeat(300)}` }));
    await rig.act('messages.add', filler);
    other.pragma('wal_checkpoint(truncate)');
    other.close();
    await rig.say('Second');
    await rig.nodeRed.kill();
    copyFileSync(`${file}.copy`, file);
    await rig.nodeRed.restart();
    assertError(await rig.send('Hi'), 'storage-error', /damaged, or does not belong with the log/);
    assert.ok(readFileSync(file).equals(readFileSync(`${file}.copy`)));
  });
});
