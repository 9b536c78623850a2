const assert = require('node:assert/strict');
const { tool } = require('#harness/http-flows');
const { extracting, linksOf, stating, teach } = require('#support/graph-helpers');
const { assertError, callsTools, useAgent } = require('#support/use-rig');

const FLOW = {
  memory: { scope: 'user' },
  agent: { persistentMemoryEnabled: true, recallEnabled: true, context: 'summary', contextSize: 4, tools: ['lamp'] },
  nodes: [tool('lamp', {}, 'msg.payload = "lit"; return msg;')],
};
const NOTHING = { facts: 0, events: 0, entities: 0, relationships: 0 };
const ODD_TEXT = 'Zoë 🫖 \0 \ud800 "},\n\\';

describe('export and import', () => {
  let rig, exported, text, promptBefore;
  useAgent((started) => (rig = started));

  const route = (path) => `${rig.nodeRed.adminUrl}/agent-memory/agents/agent/${path}`;
  const download = async () => (await fetch(route('export?all=true'))).text();
  const upload = async (body) => {
    const headers = { 'content-type': 'application/octet-stream' };
    return (await fetch(route('import'), { method: 'POST', headers, body })).json();
  };
  async function nextPrompt() {
    await rig.say('What about the parrot?', { userId: 'a' });
    return [rig.prompt.system.replace(/Current date.*/, ''), rig.prompt.body.messages.slice(1)];
  }

  before(async () => {
    await rig.reset(FLOW);
    const lamp = callsTools({ name: 'lamp', input: {}, signature: 'signed' });
    rig.server.script(extracting({}, (request) => (request.lastUser === 'Light' ? lamp(request) : 'ok')));
    const older = Array.from({ length: 60 }, (_, n) => ({ role: 'user', text: `parrot ${n}` }));
    await rig.act('messages.add', older, { userId: 'a' });
    await rig.act('facts.set', [{ key: ODD_TEXT, value: { list: [ODD_TEXT, null] } }], { userId: 'a' });
    await rig.act('graph.merge', {
      entities: [{ name: 'Pump', properties: { bar: 2.5 } }],
      ...stating('Pump|in|Hall'),
    });
    await teach(rig, 'I like coffee.', { userId: 'b' });
    for (const said of ['I live in Rome.', 'I live in Bern.', ODD_TEXT, 'Light'])
      await teach(rig, said, { userId: 'a' });
    [exported, text] = [await rig.act('export', { all: true }), await download()];
    promptBefore = await nextPrompt();
  });
  beforeEach(() => rig.reset(FLOW));

  it('gives the same content, and the same prompt, after an import into an empty database', async () => {
    assert.deepEqual(JSON.parse(text), exported);
    const { facts, events, usage } = exported;
    const counts = { facts: facts.length, events: events.length, entities: 7, relationships: 4, usage: usage.length };
    assert.deepEqual(await rig.act('import', exported), counts);
    assert.deepEqual(await rig.act('import', text), NOTHING);
    assert.equal(await download(), text);
    assert.deepEqual(await nextPrompt(), promptBefore);
    assert.match(promptBefore[0], /<facts>[^]*<summary>[^]*lives_in Bern[^]*<recalled>/);
  });

  it('completes an import that was interrupted', async () => {
    await rig.act('import', {
      ...exported,
      events: exported.events.slice(0, 65),
      graph: { entities: [], relationships: [] },
    });
    await upload(text);
    assert.equal(await download(), text);
  });

  it('exports one user, with nothing of another', async () => {
    await upload(text);
    const own = await rig.act('export', { userId: 'b' });
    assert.doesNotMatch(JSON.stringify(own), /parrot|Rome|Pump/);
    await rig.reset(FLOW);
    await rig.act('import', own);
    assert.deepEqual(await linksOf(rig, { userId: 'b' }), ['user likes coffee']);
    for (const payload of [{}, { userId: '' }, { all: true, userId: 'a' }]) {
      assertError(await rig.post('/memory', { action: 'export', payload }), 'invalid-input');
    }
  });

  it('gives the memory to the importing agent, beside the original, and joins what that has', async () => {
    await upload(text);
    await rig.deploy({ ...FLOW, agent: { ...FLOW.agent, agentId: 'other' } });
    await rig.act('graph.merge', stating('pump|feeds|Tank'));
    await upload(text);
    assert.deepEqual(await upload(text), NOTHING);
    assert.deepEqual(await linksOf(rig), ['pump feeds Tank', 'pump in Hall']);
    assert.equal((await rig.act('recall', { query: 'parrot' }, { userId: 'a' })).length, 10);
    await rig.deploy(FLOW);
    assert.equal(await download(), text);
  });

  it('hides no turn that a session has here behind an imported summary or clear', async () => {
    await rig.act('messages.add', { role: 'user', text: 'My bike is green' }, { userId: 'a' });
    const [{ sessionId, time }] = exported.events;
    const clear = {
      ...exported.events[0],
      id: 'clear',
      runId: null,
      method: 'history.clear',
      content: { scope: 'user' },
    };
    assert.ok(exported.facts.some((fact) => fact.key === '__summary' && fact.sessionId === sessionId));
    await rig.act('import', { ...exported, events: [{ ...clear, time }, ...exported.events] });
    await rig.say('Hello', { userId: 'a' });
    assert.match(rig.heard[0], /^My bike is green\n/);
  });

  it("leaves traced prompts out of a user's export", async () => {
    await rig.deploy({ agent: { tracePrompts: true } });
    for (const userId of ['a', 'b']) await rig.say(`Said by ${userId}`, { userId, sessionId: 'group' });
    assert.doesNotMatch(JSON.stringify(await rig.act('export', { userId: 'b' })), /Said by a/);
  });

  const sortedKeys = (_, value) =>
    value?.constructor === Object ? Object.fromEntries(Object.entries(value).sort().reverse()) : value;
  const resaved = {
    'with a byte order mark and CRLF': () => `\ufeff${text.replaceAll('\n', '\r\n')}`,
    'with its times in another zone and precision': () =>
      text.replace(/(?<="(time|updatedAt)":")[^"]+/g, (time) =>
        new Date(Date.parse(time) + 7_200_000).toISOString().replace('Z', '0000+02:00'),
      ),
    'as UTF-16': () => Buffer.from(`\ufeff${text}`, 'utf16le'),
    'indented, with its keys in another order': () => JSON.stringify(exported, sortedKeys, '\t'),
  };
  for (const [how, content] of Object.entries(resaved)) {
    it(`imports a file saved again ${how}`, async () => {
      await upload(content());
      assert.deepEqual(JSON.parse(await download()), exported);
    });
  }

  it('refuses a bad file whole, with the place and the cause', async () => {
    function changed(change) {
      const copy = structuredClone(exported);
      change(copy);
      return JSON.stringify(copy);
    }
    const files = [
      [text.slice(0, text.indexOf('"usage":[') - 200), /cut off at line \d+, after graph\.relationships\[2\]/],
      ['', /empty/],
      ['[{"id":"1","type":"tab"}]', /no export of agent memory/],
      ['name,value\nAda,1', /not valid JSON/],
      [text.replace('"facts":', 'facts:'), /not valid JSON at line 2/],
      [Buffer.from(text, 'latin1'), /not UTF-8/],
      [changed((file) => (file.version = 3)), /"version" 3, from a newer release/],
      [
        changed((file) => (file.events[70].time = '2025-03-04 12:00')),
        /events\[70\]\.time must be a time with its zone/,
      ],
      [changed((file) => (file.graph.relationships[3].targetId = 'none')), /relationships\[3\]\.targetId/],
      [changed((file) => delete file.graph), /graph/],
    ];
    for (const [content, cause] of files) assertError(await upload(content), 'invalid-input', cause);
    const { facts, events, graph } = await rig.act('export', { all: true });
    assert.deepEqual([facts, events, graph], [[], [], { entities: [], relationships: [] }]);
  });
});
