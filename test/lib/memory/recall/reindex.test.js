const assert = require('node:assert/strict');
const { eventually } = require('#harness/eventually');
const { openTestStorage, testMemory } = require('#harness/storage');
const { termsOf } = require('#lib/common/words');
const { conversationIn } = require('#lib/memory/memory-ref');
const { dayTerm, documentKey } = require('#lib/memory/recall/index-keys');
const { recall } = require('#lib/memory/recall/recall');
const { reindexSome } = require('#lib/memory/recall/reindex');
const { entryOf } = require('#lib/memory/recall/word-index');
const { apart } = require('#support/meaning-helpers');
const { useAgent } = require('#support/use-rig');
const { sql } = require('kysely');

const ADA = { userId: 'ada' };
const FLOW = { memory: { scope: 'user' } };
const TEXTS = [
  'Die Heizungspumpe ist kaputt',
  `${'Es regnet heute wieder. '.repeat(500)}Der Kellerschlüssel fehlt`,
  ...Array.from({ length: 250 }, (_, n) => `Nachricht ${n}`),
  'اشتريت السيارة',
];

/** Leaves the index as the first release wrote it and the migration marked it: whole words, one entry a message. */
async function indexByWholeWords(storage) {
  const messages = await storage.db.selectFrom('_am_messages').selectAll().orderBy('id').execute();
  await storage.transaction(async (tx) => {
    await sql`delete from _am_text`.execute(tx);
    await tx.deleteFrom('_am_index_backlog').execute();
    await tx.updateTable('_am_messages').set({ parts: 0 }).execute();
    const entries = messages.map((message, place) =>
      entryOf(
        documentKey(message),
        [message.session_scope, message.user_scope],
        [dayTerm(message.time), ...new Set(termsOf(TEXTS[place]))],
      ),
    );
    await storage.textIndex.add(tx, entries);
    await tx
      .insertInto('_am_meta')
      .values({ key: 'reindex-through', value: `${messages.at(-1).id}` })
      .execute();
  });
}

describe('text that the first release indexed', () => {
  let rig, storage;
  useAgent((started) => (rig = started));

  beforeEach(async () => {
    await rig.reset(FLOW);
    await rig.act('messages.add', apart(...TEXTS), ADA);
    await rig.nodeRed.deploy([]);
    storage = await openTestStorage(rig.storage);
    await indexByWholeWords(storage);
  });
  afterEach(() => storage.close());

  const caller = conversationIn(testMemory({ scope: 'user' }), { sessionId: 'new', ...ADA });
  const best = async (query) => (await recall(storage, { ...caller, query, limit: 1 }))[0]?.text ?? '';

  it('is found all the while that it is indexed again, newest first', async () => {
    const gained = [];
    do {
      assert.equal(await best('Heizungspumpe'), TEXTS[0]);
      assert.match(await best('Kellerschlüssel'), /Kellerschlüssel/);
      gained.push([await best('سيارة'), await best('Pumpe')].filter(Boolean).length);
    } while (await reindexSome(storage));
    assert.deepEqual([...new Set(gained)], [0, 1, 2]);
    assert.match(await best('Schlüssel'), /Kellerschlüssel/);
  });

  it('is indexed again by a running agent, and leaves nothing behind when it is forgotten', async () => {
    await rig.deploy(FLOW);
    await eventually(async () => assert.equal(await best('Pumpe'), TEXTS[0]));
    assert.match(await best('Schlüssel'), /Kellerschlüssel/);
    await rig.act('forget', ADA);
    const { rows } = await sql`select count(*) as count from _am_text`.execute(storage.db);
    assert.equal(Number(rows[0].count), 0);
  });
});
