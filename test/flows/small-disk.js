// Run by full-disk.test.js, with a small disk of its own at the folder that it is given.
const assert = require('node:assert/strict');
const { writeFileSync } = require('node:fs');
const { join } = require('node:path');
const { AgentRig } = require('#harness/agent-rig');
const { storedText } = require('#support/stored-text');
const { assertError, gate } = require('#support/use-rig');

async function fillAndRecover(rig, folder) {
  rig.storage = { engine: 'sqlite', file: join(folder, 'memory.sqlite') };
  await rig.deploy({ memory: { scope: 'user' }, agent: { context: 'full' } });
  rig.server.script(() => 'ok');
  const long = (n) => ({ role: 'user', text: `zebrafink ${n} ${'filler '.repeat(3_000)}` });
  for (let round = 0; round < 4; round++)
    await rig.act(
      'messages.add',
      Array.from({ length: 100 }, (_, n) => long(n)),
      { userId: 'large' },
    );
  // A search waits for the index, which would otherwise go on writing.
  await rig.act('recall', { query: 'zebrafink' }, { userId: 'large' });
  // Closing empties the log, so the next commit needs room that it does not have yet.
  await rig.nodeRed.restart();

  const answer = gate();
  rig.server.script(() => answer.then(() => 'paid for'));
  const turn = rig.say('Hi', { userId: 'a' });
  await rig.server.waitFor(({ lastUser }) => lastUser === 'Hi');
  assert.throws(() => writeFileSync(join(folder, 'other'), Buffer.alloc(40 * 2 ** 20)), { code: 'ENOSPC' });
  answer.open();
  assert.equal((await turn).payload, 'paid for');

  const calls = rig.server.requests.length;
  for (let tries = 0; tries < 3; tries++)
    assertError(await rig.send('Refused', { userId: 'a' }), 'storage-error', /disk is full/);
  assert.equal(rig.server.requests.length, calls);

  assert.equal((await rig.act('forget', { userId: 'large' })).events, 400);
  assert.ok(!(await storedText(rig.storage)).includes('zebrafink'));
  await rig.say('Again', { userId: 'a' });
  assert.deepEqual(rig.heard, ['Hi', 'paid for', 'Again']);
}

void AgentRig.start().then((rig) => fillAndRecover(rig, process.argv[2]).finally(() => rig.dispose()));
