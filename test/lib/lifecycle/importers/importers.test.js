const assert = require('node:assert/strict');
const { readFileSync } = require('node:fs');
const { join } = require('node:path');
const { Client } = require('@modelcontextprotocol/sdk/client/index.js');
const { StdioClientTransport } = require('@modelcontextprotocol/sdk/client/stdio.js');
const { scratchFolder } = require('#harness/storage');
const { extracting, linksOf, stating } = require('#support/graph-helpers');
const { chatGptConversation, mem0Memory } = require('#support/import-files');
const { referenceProgram } = require('#support/mcp-servers');
const { assertError, useAgent } = require('#support/use-rig');

const AGENT = { persistentMemoryEnabled: true, recallEnabled: true };
const FLOW = { memory: { scope: 'user' }, agent: AGENT };
const NOTHING = { facts: 0, events: 0, entities: 0, relationships: 0, notes: 0 };
const [ANN, BOB] = [{ userId: 'ann' }, { userId: 'bob' }];

const takenOf = (result) =>
  Object.fromEntries(Object.keys(NOTHING).flatMap((kind) => (result[kind] ? [[kind, result[kind]]] : [])));
const skipsOf = ({ skipped }) => skipped.map(({ reason, places }) => `${places.join('; ')}: ${reason}`).join('\n');

describe('moving in', () => {
  let rig;
  useAgent((started) => (rig = started));
  beforeEach(() => rig.reset(FLOW));

  async function upload(body, query = {}) {
    const url = `${rig.nodeRed.adminUrl}/agent-memory/agents/agent/import?${new URLSearchParams(query)}`;
    return (await fetch(url, { method: 'POST', headers: { 'content-type': 'application/octet-stream' }, body })).json();
  }
  async function assertEmpty() {
    const { facts, events, graph } = await rig.act('export', { all: true });
    assert.deepEqual([facts, events, graph.entities], [[], [], []]);
  }
  /** Imports it, after a preview that stores nothing and agrees, and then again, which adds nothing. */
  async function moveIn(text, ids = {}) {
    const preview = await upload(text, { ...ids, preview: true });
    await assertEmpty();
    const result = await rig.act('import', text, ids);
    assert.deepEqual(result, { ...result, ...preview });
    const stored = await rig.act('export', { all: true });
    assert.deepEqual(await upload(text, ids), { ...result, ...NOTHING, merged: result.found });
    assert.deepEqual(await rig.act('export', { all: true }), stored);
    return result;
  }

  describe("from MCP's reference memory server", () => {
    let file, graph;
    before(async () => {
      const env = { MEMORY_FILE_PATH: join(scratchFolder(), 'memory.jsonl') };
      const client = new Client({ name: 'test', version: '1' });
      await client.connect(
        new StdioClientTransport({
          command: process.execPath,
          args: [referenceProgram('memory')],
          env,
          stderr: 'ignore',
        }),
      );
      const entities = [
        { name: 'Zoë', entityType: 'person', observations: ['Is tall', 'Keeps "bees"\nand hens'] },
        { name: 'Acme', entityType: 'organization', observations: [] },
        { name: 'Initech', entityType: 'organization', observations: [] },
      ];
      const relations = ['Acme', 'Initech'].map((to) => ({ from: 'Zoë', to, relationType: 'works at' }));
      await client.callTool({ name: 'create_entities', arguments: { entities } });
      await client.callTool({ name: 'create_relations', arguments: { relations } });
      graph = (await client.callTool({ name: 'read_graph', arguments: {} })).content[0].text;
      await client.close();
      file = readFileSync(env.MEMORY_FILE_PATH, 'utf8');
    });

    const forms = {
      'its file': () => file,
      'its file, saved again on Windows': () => `\ufeff${file.replaceAll('\n', '\r\n\r\n')}\r\n`,
      'its lines in a list': () => `[${file.trim().replaceAll('\n', ',')}]`,
      'what its read_graph gives': () => graph,
    };
    for (const [form, content] of Object.entries(forms)) {
      it(`takes ${form}`, async () => {
        const result = await moveIn(content());
        assert.deepEqual(takenOf(result), { entities: 3, relationships: 2, notes: 2 });
        assert.deepEqual(
          [result.format, result.merged, result.skipped, result.ignored, result.warnings],
          ['mcp-memory', {}, [], [], []],
        );
        assert.deepEqual(await linksOf(rig), ['Zoë works_at Acme', 'Zoë works_at Initech']);
        const { notes } = await rig.act('graph.get');
        assert.deepEqual(notes.map(({ text }) => text).sort(), ['Zoë: Is tall', 'Zoë: Keeps "bees" and hens']);
      });
    }

    it('says what it skips and what nothing reads, and gives the rest to the user', async () => {
      const lines = [
        { type: 'entity', name: 'Pump', entityType: 'device', observations: ['Hums', 'x'.repeat(1001)], colour: 'red' },
        { type: 'entity', name: ' ' },
        { type: 'relation', from: 'Pump', relationType: 'in' },
        { type: 'comment' },
      ];
      const result = await moveIn(lines.map((line) => JSON.stringify(line)).join('\n'), ANN);
      assert.deepEqual([takenOf(result), result.ignored], [{ entities: 1, notes: 1 }, ['entities[].colour']]);
      assert.match(
        skipsOf(result),
        /^line 1, observations\[1\]: .*1,001 characters.*\nline 2: .*"name" is blank.*\nline 3: .*'target'.*\nline 4: It is no record/,
      );
      assert.deepEqual((await rig.act('graph.get')).entities, []);
    });

    it('takes nothing of a file that is damaged', async () => {
      assertError(await upload(file.trim().slice(0, -5)), 'invalid-input', /^Nothing was imported.*cut off at line 5/);
      assertError(await upload(file.replace('"Acme"', 'Acme')), 'invalid-input', /not valid JSON at line 2/);
      await assertEmpty();
    });
  });

  describe('from Mem0', () => {
    const valuesOf = async (ids) =>
      (await rig.act('facts.list', undefined, ids)).map(({ kind, value }) => `${kind}: ${value}`);
    const TWO = [
      mem0Memory('1', 'Is vegetarian', 'ann', { categories: ['food'] }),
      mem0Memory('2', 'Plays chess', 'bob'),
    ];
    const relations = [{ source: 'user_id:_ann', relationship: 'lives_in', target: 'graz' }];

    it('gives each memory to its user, and no relation to all of them', async () => {
      const results = [
        ...TWO,
        mem0Memory('3', 'Has no owner', null),
        mem0Memory('4', 'Has a cold', 'ann', { expiration_date: '2024-08-01' }),
        mem0Memory('5', `The key is sk-proj-${'a1B2'.repeat(12)}`, 'ann'),
      ];
      const result = await moveIn(JSON.stringify({ count: 5, results, relations }));
      assert.deepEqual([result.format, takenOf(result), result.ignored], ['mem0', { facts: 2 }, ['count', 'hash']]);
      assert.match(
        skipsOf(result),
        /^results\[3\]: .*expired.\nresults\[4\]: .*secret.*\nresults\[2\]: .*no user_id.*\nrelations\[0\]: .*whose/,
      );
      assert.deepEqual(await valuesOf(ANN), ['food: Is vegetarian (noted 2024-07-20)']);
      await rig.say('What do I play?', BOB);
      assert.match(rig.prompt.system, /Plays chess/);
      assert.doesNotMatch(rig.prompt.system, /vegetarian/);
    });

    it("gives one user's file to them, or to the user of the message", async () => {
      const file = { results: [{ id: '1', memory: 'Is vegetarian', userId: 'ann' }], relations };
      await moveIn(JSON.stringify(file));
      assert.deepEqual([await linksOf(rig, ANN), await linksOf(rig)], [['user lives_in graz'], []]);
      await rig.act('import', file.results, BOB);
      assert.deepEqual(await valuesOf(BOB), ['memory: Is vegetarian']);
    });

    it('never puts several users together, or past the limit of facts', async () => {
      assertError(await upload(JSON.stringify(TWO), ANN), 'invalid-input', /2 users. Import it with no user id/);
      const many = Array.from({ length: 10_001 }, (_, id) => ({ id, memory: 'x', user_id: 'cy' }));
      assertError(await upload(JSON.stringify([TWO[0], ...many])), 'limit-exceeded');
      await rig.deploy({ agent: AGENT });
      assertError(await upload(JSON.stringify(TWO)), 'invalid-input', /User scope/);
      await assertEmpty();
    });
  });

  describe('from ChatGPT', () => {
    const SIMPLE = [
      ['user', 'I like parrots.'],
      ['assistant', 'They are clever.'],
    ];
    const textsIn = async (ids) => (await rig.act('events.list', undefined, ids)).map(({ content }) => content.text);

    it('takes the messages that were on show, with their times, for one user', async () => {
      const parts = [
        { content_type: 'image_asset_pointer' },
        { content_type: 'audio_transcription', text: 'Which bird is it?' },
      ];
      const conversation = chatGptConversation('c', [
        ['system', ''],
        ['user', { content_type: 'multimodal_text', parts }],
        ['assistant', { content_type: 'thoughts', thoughts: [] }],
        ['assistant', 'search("bird")', { recipient: 'web' }],
        ['tool', 'results'],
        ['assistant', 'A kestrel.\ue200cite\ue202turn0search1\ue201', { create_time: null }],
      ]);
      const { mapping } = conversation;
      mapping.old = {
        id: 'old',
        parent: 'c-1',
        message: { ...mapping['c-5'].message, content: { parts: ['A crow.'] } },
      };
      const result = await moveIn(JSON.stringify([conversation, chatGptConversation('d', SIMPLE)]), ANN);
      assert.deepEqual([result.format, takenOf(result), result.warnings], ['chatgpt', { events: 4 }, []]);
      assert.deepEqual(
        result.skipped.map(({ count }) => count),
        [1, 1, 1, 2],
      );
      assert.match(skipsOf(result), /^\[0\]\.mapping\.old: It was replaced/);
      assert.ok(result.ignored.includes('title'));
      assert.deepEqual(await textsIn({ ...ANN, sessionId: 'chatgpt-c' }), ['[image]\nWhich bird is it?', 'A kestrel.']);
      assert.equal((await rig.act('recall', 'parrots', ANN))[0].time, '2023-11-14T22:13:20.500Z');
      assert.deepEqual(await rig.act('recall', 'parrots', BOB), []);
    });

    it('adds only what a later export has more, and asks the model for no summary', async () => {
      await rig.deploy({ ...FLOW, agent: { ...AGENT, context: 'summary', contextSize: 2 } });
      const long = Array.from({ length: 60 }, () => SIMPLE).flat();
      await rig.act('import', [chatGptConversation('c', long.slice(0, 70))], ANN);
      const result = await rig.act('import', [{ ...chatGptConversation('c', long), current_node: null }], ANN);
      assert.deepEqual([result.events, result.merged], [50, { events: 70 }]);
      await rig.act('flush');
      assert.deepEqual(rig.server.requests, []);
    });

    it('reads a time in any clear form, and reports one that is not', async () => {
      const times = [1_700_000_000_500, '2023-11-15T00:00:00Z', 'soon'];
      const messages = times.map((time) => ['user', 'Hello', { create_time: time }]);
      const { ignored } = await rig.act('import', [chatGptConversation('c', messages)], ANN);
      const events = await rig.act('events.list', undefined, { ...ANN, sessionId: 'chatgpt-c' });
      assert.deepEqual(
        events.map(({ time }) => time),
        ['2023-11-14T22:13:20.500Z', '2023-11-15T00:00:00.000Z', '2023-11-15T00:00:00.000Z'],
      );
      assert.ok(ignored.includes('create_time, where it is no time'));
    });

    it('learns from them when the node says so', async () => {
      await rig.deploy({ ...FLOW, action: { learn: true } });
      rig.server.script(extracting());
      await rig.act('import', [chatGptConversation('c', SIMPLE)], ANN);
      await rig.act('flush');
      assert.deepEqual(await linksOf(rig, ANN), ['user likes parrots']);
    });

    it('needs a user, a whole file and no archive', async () => {
      const text = JSON.stringify([chatGptConversation('c', SIMPLE), chatGptConversation('d', SIMPLE)]);
      assertError(await upload(text), 'user-required');
      assertError(await upload(text.slice(0, -9), ANN), 'invalid-input', /cut off at line 1, after \[0\]/);
      assertError(await upload('PK\x03\x04', ANN), 'invalid-input', /Take conversations.json out/);
      await assertEmpty();
    });

    it('says what will keep the agent from finding them', async () => {
      await rig.deploy({ memory: { retentionDays: 30 } });
      const text = JSON.stringify([chatGptConversation('c', SIMPLE)]);
      assert.match(
        (await upload(text, { preview: true })).warnings.join('\n'),
        /recall is off.*\n.*Session scope.*\n.*older than 30 days/,
      );
      await rig.deploy({ agent: AGENT });
      assert.deepEqual((await upload(text, { sessionId: 's' })).warnings, []);
      assert.deepEqual(
        await textsIn({ sessionId: 's' }),
        SIMPLE.map(([, said]) => said),
      );
    });
  });

  describe('from CSV', () => {
    const forms = {
      'as written by a program': 'source,type,target,serial,validFrom\nPump 1,located in,"Hall, west",007,2019\n',
      'as saved by a spreadsheet':
        '\ufeffsep=;\r\nTarget ; Source;TYPE;serial;Valid from;\r\n;;;;;\r\nHall, west;Pump 1 ;located in;007;2019;\r\n',
      'with tabs': 'source\ttype\ttarget\tserial\tvalid_from\rPump 1\tlocated_in\tHall, west\t007\t2019',
    };
    for (const [form, text] of Object.entries(forms)) {
      it(`takes a table ${form}`, async () => {
        const result = await moveIn(text);
        assert.deepEqual([result.format, result.skipped, result.ignored], ['csv', [], []]);
        assert.deepEqual(await linksOf(rig), ['Pump 1 located_in Hall, west']);
        const [{ properties, validFrom }] = (await rig.act('graph.get')).relationships;
        assert.deepEqual([properties, validFrom], [{ serial: '007' }, '2019']);
      });
    }

    it('names each line that it skips, and each that replaces an earlier one', async () => {
      const rows = [
        'Plant list',
        'source,type,target,size,validTo',
        'A,feeds,B,1',
        'A,feeds,B,2',
        'A,feeds',
        'A,feeds,C,1,5,x',
        'A,feeds,D,,01/02/2024',
      ];
      const result = await moveIn(rows.join('\n'));
      assert.deepEqual([takenOf(result), result.merged], [{ entities: 2, relationships: 1 }, { relationships: 1 }]);
      assert.match(
        skipsOf(result),
        /^line 1: .*above the header.\nline 5: .*"target" is blank.*\nline 6: .*more cells.*\nline 7: .*01\/02\/2024/,
      );
      assert.match(result.warnings.join(), /first at line 4/);
    });

    it('refuses a table that it cannot read for certain', async () => {
      assertError(await upload('source,type,target\n'), 'invalid-input', /no rows/);
      assertError(await upload('from,to\nA,B'), 'invalid-input', /columns source, type and target/);
      assertError(await upload('source,type,target,Type\nA,b,C,d'), 'invalid-input', /"type" is there twice/);
      assertError(await upload('source,type,target\nA,b,C\nA,b,"D\nE,f,G'), 'invalid-input', /Quote Not Closed/);
      assertError(await upload(Buffer.from('source,type,target\nZoë,b,C', 'latin1')), 'invalid-input', /UTF-8/);
      await assertEmpty();
    });
  });

  it("previews this package's own export, and says which parts the agent will not read", async () => {
    await rig.act('graph.merge', stating('user|likes|tea'), ANN);
    await rig.act('facts.set', { key: 'city', value: 'Graz' }, ANN);
    const text = JSON.stringify(await rig.act('export', { all: true }));
    await rig.reset({ agent: AGENT });
    const { warnings, ...preview } = await upload(text, { preview: true });
    const found = { facts: 1, events: 1, entities: 2, relationships: 1 };
    assert.deepEqual(preview, { format: 'export', found, skipped: [], ignored: [] });
    assert.match(
      warnings.join('\n'),
      /^This agent will not read the facts of users.*\n.*not read the graph layers of users.*"agent"[^\n]*$/,
    );
    await assertEmpty();
    assert.deepEqual(await upload(text), { ...found, warnings });
    await rig.reset({ ...FLOW, agent: {} });
    assert.match((await upload(text)).warnings.join(), /^This agent will not read the graph, because/);
    await rig.reset(FLOW);
    assert.deepEqual(await upload(text), found);
  });
});
