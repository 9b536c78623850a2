const assert = require('node:assert/strict');
const { applyRetention } = require('#lib/lifecycle/erase/retention');
const { openStorage } = require('#lib/storage/storage');
const { testMemory } = require('#harness/storage');
const { useAgent } = require('#support/use-rig');

describe('stored token counts', () => {
  let rig;
  useAgent((started) => (rig = started));

  const stored = async (whose = { all: true }) => (await rig.act('export', whose)).usage ?? [];
  const digest = async (whose) =>
    (await stored(whose)).map(({ userId, sessionId, calls }) => `${userId} ${sessionId} ${calls}`);

  beforeEach(async () => {
    await rig.reset({ memory: { scope: 'user' } });
    rig.server.script(() => 'ok');
    for (const [userId, sessionId] of [
      ['a', 'one'],
      ['a', 'two'],
      ['b', 'three'],
    ])
      await rig.say('Hi', { userId, sessionId });
  });

  it("are in their user's export, go with their user, and outlast a forgotten session without its id", async () => {
    assert.deepEqual(await digest({ userId: 'b' }), ['b three 1']);
    for (const sessionId of ['one', 'two']) await rig.act('forget', { sessionId });
    assert.deepEqual(await digest(), ['a null 2', 'b three 1']);
    await rig.act('forget', { userId: 'b' });
    assert.deepEqual(await digest(), ['a null 2']);
  });

  it('are imported once', async () => {
    const exported = await rig.act('export', { all: true });
    await rig.reset({ memory: { scope: 'user' } });
    assert.equal((await rig.act('import', exported)).usage, 3);
    assert.equal((await rig.act('import', exported)).usage, undefined);
    assert.deepEqual(await stored(), exported.usage);
  });

  it("expire, but never today's", async () => {
    const exported = await rig.act('export', { all: true });
    await rig.act('import', { ...exported, usage: [{ ...exported.usage[0], day: '2020-01-01' }] });
    assert.equal((await stored()).length, 4);
    const storage = await openStorage(rig.storage);
    const memory = testMemory({ agentId: exported.agentId });
    for (const kind of ['facts', 'events']) await storage.ensureStore(kind, memory[`${kind}Store`]);
    await applyRetention(storage, memory, 1e-9, () => {}).finally(() => storage.close());
    assert.deepEqual(await stored(), exported.usage);
  });
});
