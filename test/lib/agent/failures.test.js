const assert = require('node:assert/strict');
const { mkdirSync, readFileSync, writeFileSync } = require('node:fs');
const { join } = require('node:path');
const Database = require('better-sqlite3');
const { openStorage } = require('#lib/storage/storage');
const { eventually } = require('#harness/eventually');
const { startModelServer } = require('#harness/model-server');
const { scratchFolder } = require('#harness/storage');
const { storedText } = require('#support/stored-text');
const { assertError, useRig } = require('#support/use-rig');

describe('failures', () => {
  let rig;
  useRig((started) => (rig = started));

  async function withStorage(work) {
    const storage = await openStorage(rig.storage);
    return work(storage.db).finally(() => storage.close());
  }

  describe('of the model', () => {
    for (const provider of ['openai', 'openai-compatible']) {
      for (const stream of [false, true]) {
        it(`name a wrong key without repeating it (${provider}${stream ? ', streamed' : ''})`, async () => {
          const guarded = await startModelServer({ apiKey: 'right' });
          try {
            await rig.reset({ model: { provider, baseUrl: guarded.url }, apiKey: 'hunter-two', agent: { stream } });
            const reply = await rig.send('Hi');
            assertError(reply, 'model-error', /401.*Check the API key/);
            const everything = JSON.stringify(reply) + rig.nodeRed.log() + (await storedText(rig.storage));
            assert.doesNotMatch(everything, /hunter-two/);
          } finally {
            await guarded.close();
          }
        });
      }
    }

    it('name an unreachable server', async () => {
      const gone = await startModelServer();
      await gone.close();
      await rig.reset({ model: { baseUrl: gone.url } });
      assertError(await rig.send('Hi'), 'model-error', /cannot be reached.*ECONNREFUSED.*Check the base URL/);
    });

    it('are recorded, and leave history as it was', async () => {
      await rig.reset();
      await rig.act('messages.add', [
        { role: 'user', text: 'a' },
        { role: 'assistant', text: 'b' },
      ]);
      const faults = [
        [{ raw: '<html>' }, 'model-error', /broken answer/],
        [{ text: '' }, 'model-error', /empty answer/],
        [{ text: '<think>so', finish: 'length' }, 'model-error', /token limit/],
        [{ status: 404, error: 'no such model' }, 'model-error', /no such model.*model name/],
        [{ status: 400, error: 'gemma does not support tools' }, 'model-error', /switch off memory tools/],
      ];
      for (const [answer, code, pattern] of faults) {
        rig.server.script(() => answer);
        assertError(await rig.send('lost'), code, pattern);
      }
      await rig.deploy({ agent: { timeout: '0.5' } });
      rig.server.script(() => ({ hang: true }));
      assertError(await rig.send('lost'), 'timeout', /within 0.5 s/);
      await rig.deploy();
      rig.server.script(() => 'ok');
      await rig.say('c');
      assert.deepEqual(rig.heard, ['a', 'b', 'c']);
      const errors = await rig.act('events.list', { method: 'agent.error' });
      assert.deepEqual(
        errors.map(({ content }) => content.code),
        [...faults.map(([, code]) => code), 'timeout'],
      );
    });

    it('are tried again when the server says that they may pass', async () => {
      await rig.reset();
      rig.server.script(() =>
        rig.server.requests.length < 3 ? { status: 429, headers: { 'retry-after': '0' } } : 'ok',
      );
      assert.equal((await rig.say('Hi')).payload, 'ok');
    });
  });

  it('of the input reach neither the model nor the store', async () => {
    await rig.reset();
    for (const payload of [undefined, null, '', ' \n']) assertError(await rig.send(payload), 'invalid-input');
    for (const userId of [{}, [1], true, 2 ** 60])
      assertError(await rig.send('Hi', { userId }), 'invalid-input', /msg\.userId/);
    assert.deepEqual([rig.server.requests, await rig.act('events.list')], [[], []]);
  });

  it('of the configuration show at deploy and on each message', async () => {
    for (const [changes, pattern] of [
      [{ agent: { model: '' } }, /"model" must name/],
      [{ agent: { contextSize: 'many' } }, /"contextSize" must be a whole number/],
      [{ agent: { context: 'all' } }, /one of lastn, full, summary, none/],
      [{ agent: { outputSchema: '{"type": "thing"}' } }, /not a valid JSON Schema/],
      [{ agent: { userMessage: '(', userMessageType: 'jsonata' } }, /not a valid expression/],
      [{ agent: { configVersion: 2 } }, /newer release/],
      [{ model: { baseUrl: 'localhost:11434' } }, /must start with http/],
      [{ model: { provider: 'openai', baseUrl: '' } }, /needs an API key/],
      [{ model: { extraBody: '{a: 1}' } }, /"extraBody" is not valid JSON/],
      [{ memory: { facts: '' } }, /name is blank/],
      [{ memory: { events: 'x"; drop' } }, /Start the name with a letter/],
      [{ memory: { facts: 'one', events: 'One' } }, /cannot both use/],
    ]) {
      await rig.reset(changes);
      await eventually(() => assert.match(rig.nodeRed.log(), pattern));
      assertError(await rig.send('Hi'), 'invalid-config', pattern);
      assertError(await rig.post('/memory', { action: 'facts.list' }), 'invalid-config', pattern);
    }
  });

  describe('of storage', () => {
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

  it('of a deploy during a turn reach Catch as "interrupted"', async () => {
    await rig.reset();
    rig.server.script(() => ({ hang: true }));
    const reply = rig.send('Hi');
    await rig.server.waitFor(() => true);
    await rig.deploy();
    assertError(await reply, 'interrupted', /redeployed/);
  });
});
