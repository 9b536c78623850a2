const assert = require('node:assert/strict');
const { eventually } = require('#harness/eventually');
const { action, agent, exposed } = require('#harness/http-flows');
const { admin, extracting, query, teach } = require('#support/graph-helpers');
const { plant, retracting, stating, YEAR } = require('#support/graph-lab');
const { byTopic, embedded, withMeaning } = require('#support/meaning-helpers');
const { assertError, callsTools, useAgent } = require('#support/use-rig');

const LEARNING = { persistentMemoryEnabled: true, graphTool: true };
const [ANN, BOB] = ['ann', 'bob'].map((userId) => ({ userId, sessionId: userId }));
const WISH = 'Never use emoji';
const EVENT = 'I dropped the telescope';
const told = (evidence, kind, text, more) => ({ notes: [{ evidence, kind, text, about: ['user'], ...more }] });
const TABLE = {
  [WISH]: told(WISH, 'wish', 'Wants answers without emoji'),
  [EVENT]: told(EVENT, 'event', 'The user dropped the telescope'),
  'Emoji are fine again': told('Emoji are fine again', 'wish', null, { ends: 'Wants answers without emoji' }),
};

describe('time, notes and queries in a flow', () => {
  let rig;
  useAgent((started) => (rig = started));

  async function start(changes) {
    await rig.reset({ agent: LEARNING, ...changes });
    rig.server.script(extracting(TABLE));
  }
  const notes = async (msg) => (await rig.act('graph.get', {}, msg)).notes.map(({ text }) => text).sort();
  const promptOf = async (text, msg) => (await teach(rig, text, msg)) && rig.prompt.system;

  it("keeps all of a memory server's file, and reports the keys that nothing reads", async () => {
    await start();
    const file = {
      entities: [{ name: 'A', entityType: 'person', observations: ['tall'], colour: 'red' }],
      relations: [{ from: 'A', to: 'B', relationType: 'knows' }],
    };
    const counts = await rig.act('graph.merge', { ...file, edges: [] });
    assert.deepEqual(counts, {
      entities: 2,
      relationships: 1,
      updated: 0,
      ended: 0,
      notes: 1,
      ignored: ['edges', 'entities[].colour'],
    });
    assert.deepEqual([(await rig.act('graph.get')).entities[0].type, await notes()], ['person', ['A: tall']]);
  });

  it('refuses bad dates, types and queries by name, and merges nothing', async () => {
    await start();
    const send = (action, payload) => rig.post('/memory', { action, payload });
    const many = Array.from({ length: 300 }, (_, n) => `A${n}|knows|B`);
    const refusals = [
      [stating(...many, { validFrom: '2025-02-30' }), /relationships\[299\]\.validFrom/],
      [stating('A|knows|B', { validFrom: '2020', validTo: '2019-12' }), /relationships\[0\]\.validTo is before/],
      [{ notes: [{ kind: 'event', text: 'x', time: 'soon' }] }, /notes\[0\]\.time/],
      [{ notes: [{ kind: 'wish', text: 'x' }] }, /belongs to someone/],
      [{ entities: [{ name: 'Lamp', type: '💡' }] }, /entities\[0\]\.type has no letter/],
    ];
    for (const [items, cause] of refusals) assertError(await send('graph.merge', items), 'invalid-input', cause);
    assertError(await send('graph.query', { entty: 'A' }), 'invalid-input', /"entty"/);
    assert.deepEqual(await rig.act('graph.query', 1_700_000_000_000), {
      total: 0,
      entities: [],
      relationships: [],
      notes: [],
    });
  });

  it('gives a wish to its speaker alone until it is withdrawn, and can say later what it gave', async () => {
    await start();
    for (const text of [WISH, EVENT, 'I like tea.']) await teach(rig, text, ANN);
    const { agent: reply } = await teach(rig, 'Hello', ANN);
    assert.match(rig.prompt.system, /<wishes>\n.*\n- Wants answers without emoji\n/);
    const { sections } = await admin(rig, `agent/given/${reply.runId}`);
    const quotes = sections.flatMap(({ items }) => items).map(({ ref, origins }) => `${ref.kind}: ${origins[0].quote}`);
    for (const quote of [`note: ${WISH}`, `note: ${EVENT}`, 'relationship: I like tea.'])
      assert.ok(quotes.includes(quote), quotes.join());
    assert.doesNotMatch(await promptOf('Does anyone mind emoji?', BOB), /emoji/);
    assert.deepEqual(await notes(BOB), ['The user dropped the telescope']);
    await teach(rig, 'Emoji are fine again', ANN);
    assert.doesNotMatch(await promptOf('Hello', ANN), /<wishes>/);
  });

  it('forgets the notes of a turn, and then of a user', async () => {
    await start();
    await teach(rig, WISH, ANN);
    const { agent: reply } = await teach(rig, EVENT, ANN);
    assert.equal((await rig.act('forget', { runIds: [reply.runId] })).notes, 1);
    assert.deepEqual(await notes(), ['Wants answers without emoji']);
    await rig.act('forget', { userId: 'ann' });
    for (const table of ['notes', 'note_terms', 'claims', 'layers'])
      assert.deepEqual(await query(rig, `select * from _am_${table}`), []);
  });

  it('masks a secret in a note', async () => {
    await start();
    await rig.act('graph.merge', { notes: [{ kind: 'event', text: `The key became sk-${'a1B2'.repeat(10)}` }] });
    assert.doesNotMatch(JSON.stringify(await query(rig, 'select * from _am_claims')) + (await notes()), /a1B2/i);
  });

  it("lets old turns' events expire, but no wish, plan or flow's note", async () => {
    const plan = told('I fly soon', 'event', 'The user will fly', { time: String(YEAR + 1) });
    await start();
    rig.server.script(extracting({ ...TABLE, 'I fly soon': plan }));
    for (const text of [WISH, EVENT, 'I fly soon']) await teach(rig, text, ANN);
    await rig.act('graph.merge', { notes: [{ kind: 'event', text: 'Built', time: '1999' }] });
    assert.equal((await notes()).length, 4);
    await rig.deploy({ agent: LEARNING, memory: { retentionDays: 0.000001 } });
    await eventually(async () =>
      assert.deepEqual(await notes(), ['Built', 'The user will fly', 'Wants answers without emoji']),
    );
  });

  it('exports and imports dates, keys, namesakes, earlier values and notes', async () => {
    await start();
    for (const text of [WISH, EVENT]) await teach(rig, text, ANN);
    const kim = (properties) => ({ entities: [{ name: 'Kim', qualifier: 'neighbour', properties }] });
    const dated = stating(
      'Kim|lives_in|Graz',
      { validFrom: '2009', validTo: '2012-06' },
      'Kim|owns|Van',
      'A|cable|B',
      { key: 1 },
      'A|cable|B',
      { key: 2 },
    );
    await rig.act('graph.merge', { ...kim({ age: 30, phone: '5' }), ...dated });
    await rig.act('graph.merge', {
      ...kim({ age: 31, phone: null }),
      ...retracting('Kim|owns|Van', { wrong: true }),
      renames: [{ from: 'A', to: 'Core' }],
    });
    const contents = async () => [
      await rig.act('graph.get', { history: true }),
      await rig.act('context', 'How old was Kim before?'),
    ];
    const [before, file] = [await contents(), await rig.act('export', { all: true })];
    assert.match(before[1], /age: 31 \(no longer true: 30/);
    assert.deepEqual((await rig.act('export', { userId: 'bob' })).graph.notes ?? [], []);

    await start();
    const broken = structuredClone(file);
    broken.graph.relationships[0].claims[0].value.from = '2009-13';
    assertError(
      await rig.post('/memory', { action: 'import', payload: broken }),
      'invalid-input',
      /relationships\[0\]\.claims\[0\]/,
    );
    assert.equal((await rig.act('import', file)).notes, 2);
    assert.equal((await rig.act('import', file)).notes ?? 0, 0);
    assert.deepEqual(await contents(), before);
  });

  it('answers memory_graph from its own and a shared graph, counting once what both know', async () => {
    const owner = agent('owner', { name: 'Plant', memoryShares: [{ peerCanvasNodeId: 'agent', permission: 'read' }] });
    await start({ nodes: [owner, action('owners', { agent: 'owner' }), exposed('/owner', 'owners')] });
    await rig.act('graph.merge', plant()[0], {}, '/owner');
    await rig.act('graph.merge', {
      entities: ['P-101', 'Spare'].map((name) => ({ name, type: 'pump' })),
      ...stating('P-101|located_in|Hall B', 'Spare|located_in|Hall B'),
    });
    async function ask(input) {
      rig.server.script(extracting({}, callsTools({ name: 'memory_graph', input })));
      return (await teach(rig, 'Which pumps?')).payload;
    }
    const page = JSON.parse(await ask({ entity: 'Hall B', type: 'pump', limit: 30 }));
    assert.deepEqual(
      [page.total, page.entities.length, page.relationships.length, page.more],
      [31, 30, 30, 'Ask again with offset 30 for more.'],
    );
    const all = JSON.parse(await ask({ type: 'pump', limit: 1000 }));
    assert.ok(all.total === 121 && all.more.includes(`offset ${all.entities.length} `));
    assert.match(await ask({ at: '2026-13' }), /input\.at/);
    assert.equal((await rig.act('graph.query', { entity: 'Hall B' })).total, 31);
  });

  it('finds by meaning an entity and a note that share no word with the message', async () => {
    rig.server.embed(byTopic);
    await start(withMeaning(rig, { agent: { ...LEARNING, recallEnabled: false, memoryBudget: 600 } }));
    await rig.act('graph.merge', {
      ...stating('Parrot|named|Kiwi'),
      notes: [{ kind: 'event', text: 'The boiler broke' }],
    });
    await rig.act('graph.merge', stating(...Array.from({ length: 40 }, (_, n) => `Pump ${n}|feeds|Tank`)));
    await embedded(rig, 44);
    assert.match(await rig.act('context', 'My pet?', ANN), /Parrot named Kiwi/);
    assert.match(await rig.act('context', 'So cold!', ANN), /The boiler broke/);
    assert.doesNotMatch(await rig.act('context', 'Hello', ANN), /Kiwi|boiler/);
  });
});
