const assert = require('node:assert/strict');
const { execFileSync, spawnSync } = require('node:child_process');
const { statSync } = require('node:fs');
const Database = require('better-sqlite3');
const { eventually } = require('#harness/eventually');
const { ENGINE, scratchFolder } = require('#harness/storage');
const { assertError, useRig } = require('#support/use-rig');

// prlimit, of Linux, changes the largest file that a running process may write.
const canFillDisk = ENGINE === 'sqlite' && !spawnSync('prlimit', ['--version']).error;
const ROOM_BYTES = 300_000;
const MOST_TURNS = 500;

(canFillDisk ? describe : describe.skip)('a disk that fills', () => {
  let rig, answered;
  useRig((started) => (rig = started));

  const limitFiles = (bytes) => execFileSync('prlimit', ['--pid', String(rig.nodeRed.pid), `--fsize=${bytes}:`]);
  afterEach(() => limitFiles('unlimited'));

  /** Talks until three turns in a row have failed, and keeps the answered ones. */
  beforeEach(async () => {
    await rig.reset({
      model: { maxPromptChars: 2_000_000 },
      agent: { context: 'full', persistentMemoryEnabled: true, recallEnabled: true },
    });
    rig.server.script(({ schemaName }) => (schemaName ? { json: {} } : 'ok'));
    await rig.say('First');
    answered = ['First'];
    limitFiles(statSync(`${rig.storage.file}-wal`).size + ROOM_BYTES);
    for (let turn = 0, failures = 0; failures < 3; turn++) {
      assert.ok(turn < MOST_TURNS, 'The disk never filled.');
      const text = `Turn ${turn} ${'filler '.repeat(2_000)}.`;
      const reply = await rig.send(text);
      if (reply.error) assertError(reply, 'storage-error', /disk.* full/);
      else answered.push(text);
      failures = reply.error ? failures + 1 : 0;
    }
    assert.ok(answered.length > 1, 'Some turns fitted.');
  });

  async function assertNothingIsLost() {
    await rig.say('There is room again');
    assert.deepEqual(rig.heard, [...answered.flatMap((text) => [text, 'ok']), 'There is room again']);
    await eventually(async () => assert.deepEqual(await rig.act('flush'), { pending: 0, failed: 0 }));
    assert.equal((await rig.act('events.list', { method: 'graph.merge', limit: 1000 })).length, answered.length + 1);
    const database = new Database(rig.storage.file, { readonly: true });
    assert.equal(database.pragma('integrity_check', { simple: true }), 'ok');
    database.close();
  }

  it('can still be read, and works again once there is room, with no deploy', async () => {
    const facts = Array.from({ length: 100 }, (_, n) => ({ key: `long ${n}`, value: 'x '.repeat(15_000) }));
    assertError(await rig.post('/memory', { action: 'facts.set', payload: facts }), 'storage-error', /disk.* full/);
    assert.equal((await rig.act('events.list', { method: 'agent.response', limit: 1000 })).length, answered.length);
    limitFiles('unlimited');
    await assertNothingIsLost();
  });

  it('loses no answered turn to a kill while it is full', async () => {
    await rig.nodeRed.kill();
    await rig.nodeRed.restart();
    await assertNothingIsLost();
  });
});

// A mount in a namespace of its own, which ends with the command.
const onSmallDisk = (folder, ...command) =>
  spawnSync('unshare', ['-rm', 'sh', '-c', 'mount -t tmpfs -o size=32m none "$0" && exec "$@"', folder, ...command], {
    encoding: 'utf8',
    timeout: 100_000,
  });

describe('a disk that another program fills', () => {
  it('loses no answer, calls no model in vain, and has room again after a forget', function () {
    const folder = scratchFolder();
    if (ENGINE !== 'sqlite' || onSmallDisk(folder, 'true').status !== 0) this.skip();
    const { status, stderr } = onSmallDisk(folder, process.execPath, require.resolve('./small-disk'), folder);
    assert.equal(status, 0, stderr);
  });
});
