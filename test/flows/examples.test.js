const assert = require('node:assert/strict');
const { readdirSync, readFileSync } = require('node:fs');
const { join } = require('node:path');
const Database = require('better-sqlite3');
const { eventually } = require('#harness/eventually');
const { driveExample, given, said, withLoggedDebug } = require('#support/drive-example');
const { EXAMPLE_NAMES, readExample, withModelUrl } = require('#support/examples');
const { startModelServer } = require('#harness/model-server');
const { PACKAGE_NAME, startNodeRed } = require('#harness/node-red');
const { isExtraction } = require('#support/use-rig');

let server, nodeRed, click, shownBy;

const get = async (path) => (await fetch(nodeRed.url + path, { headers: { connection: 'close' } })).json();
const call = (name, input) => ({ toolCalls: [{ name, input }] });
const lastTurn = () => server.requests.findLast((request) => !isExtraction(request));
const userTexts = ({ messages }) => messages.filter(({ role }) => role === 'user').map(({ text }) => said(text));

/** `replies` and `learnt` map a piece of the last message to the model's reply and to the extracted relationships. */
function script(replies, learnt = {}) {
  const find = (table, text) => Object.entries(table).findLast(([piece]) => text.includes(piece));
  server.script((request) => {
    const { last } = request;
    if (!isExtraction(request)) return find(replies, said(last.text))?.[1] ?? 'Noted.';
    const [evidence, triples = []] = find(learnt, last.text) ?? [];
    return { json: { relationships: triples.map(([source, type, target]) => ({ source, type, target, evidence })) } };
  });
}

/** Learning is in the background, so the question is put until its prompt holds what was learnt. */
function promptOnceLearnt(inject, debug, learnt) {
  return eventually(async () => {
    await click(inject, debug);
    assert.match(given(lastTurn()), learnt);
    return lastTurn();
  });
}

const CHECKS = {
  async '01 - First agent'() {
    script({ 'My name is Ada': call('memory_write', { key: 'hobby', value: 'beekeeping' }), 'What is': 'Ada.' });
    assert.equal(await click('first-tell', 'first-reply'), 'Noted.');
    await nodeRed.restart();
    assert.equal(await click('first-ask', 'first-reply'), 'Ada.');
    assert.match(lastTurn().system, /beekeeping/);
    assert.deepEqual(userTexts(lastTurn()), ['Hello! My name is Ada, and I keep bees.', 'What is my name?']);
  },

  async '02 - Chat over HTTP with memory for each user'() {
    const chat = (user, message) => nodeRed.post('/examples/chat', { user, message });
    script({ 'green tea': call('memory_write', { key: 'drink', value: 'sencha' }), Fail: { status: 401 } });
    assert.deepEqual(await chat('ada', 'I like green tea.'), { status: 200, body: { reply: 'Noted.' } });
    await chat('ada', 'What do I drink?');
    assert.match(lastTurn().system, /sencha/);
    await chat('sam', 'What do I drink?');
    assert.doesNotMatch(JSON.stringify(lastTurn().body), /sencha|green tea/);

    const failures = [await chat(undefined, 'Hi'), await chat('ada', ''), await chat('ada', 'Fail')];
    assert.deepEqual(
      failures.map(({ status, body }) => `${status} ${body.error.code}`),
      ['400 user-required', '400 invalid-input', '502 model-error'],
    );
  },

  async '03 - Facts written by a flow'() {
    await click('facts-reading', 'facts-stored');
    assert.equal(server.requests.length, 0);
    await click('facts-ask', 'facts-reply');
    assert.match(lastTurn().system, /temperature_celsius.*31\.5/);
    const facts = await click('facts-show', 'facts-facts');
    assert.deepEqual(facts.map(({ key, value }) => `${key} ${value}`).sort(), [
      'humidity_percent 48',
      'temperature_celsius 31.5',
    ]);
  },

  async '04 - Persistent memory'() {
    script(
      {},
      {
        'I work at Acme and I live in Rome': [
          ['user', 'works_at', 'Acme'],
          ['user', 'lives_in', 'Rome'],
        ],
        'I moved to Bern': [['user', 'lives_in', 'Bern']],
      },
    );
    await click('graph-tell', 'graph-reply');
    await click('graph-move', 'graph-reply');
    const prompt = await promptOnceLearnt('graph-ask', 'graph-reply', /lives.in.*Bern/);
    assert.match(given(prompt), /works.at.*Acme/);
    assert.deepEqual(given(prompt).match(/^.*Rome/gm), ['- No longer true: Ada lives_in Rome']);
    assert.doesNotMatch(userTexts(prompt).join(), /Acme|Bern/);
  },

  async '05 - Two agents sharing a graph'() {
    script({}, { 'Globex bought the pump P200': [['Globex', 'bought', 'P200']] });
    await click('sharing-tell', 'sharing-noted');
    const prompt = await promptOnceLearnt('sharing-ask', 'sharing-reply', /Globex.*P200/);
    assert.match(given(prompt), /^You help the support team[^]*Sales/);
  },

  async '06 - A graph of devices loaded by a flow'() {
    await click('devices-load', 'devices-merged');
    await click('devices-ask', 'devices-reply');
    assert.match(given(lastTurn()), /Pump 11.*powered.by.*Circuit A/);
    assert.match(given(lastTurn()), /Roof fan.*located.in.*Attic/);
  },

  async '07 - Home assistant with tools'() {
    script({
      'kitchen light': call('switch_light', { room: 'kitchen', on: true }),
      'hall too': call('switch_light', { room: 'cellar', on: true }),
      'Which lights': call('list_lights', {}),
    });
    await click('home-kitchen', 'home-reply');
    await click('home-hall', 'home-reply');
    assert.match(lastTurn().last.text, /no light in .*cellar/);
    await click('home-ask', 'home-reply');
    assert.deepEqual(JSON.parse(lastTurn().last.text), { kitchen: true, hall: false, bedroom: false });
  },

  async '08 - Orchestrator with two sub-agents'() {
    server.script(({ system, last, tools }) => {
      const ask = (name, message) =>
        call(
          tools.find((tool) => name.test(tool)),
          { message },
        );
      if (system.startsWith('You are a cook')) return 'Risotto';
      if (system.startsWith('You are a sommelier')) return `Soave for ${said(last.text)}`;
      if (last.role === 'user') return ask(/cook/i, 'A dish, please');
      return last.text === 'Risotto' ? ask(/sommelier/i, last.text) : `Serve ${last.text}.`;
    });
    assert.equal(await click('team-ask', 'team-reply'), 'Serve Soave for Risotto.');
  },

  async '09 - Approval over HTTP'() {
    const refund = (order) => ({ name: 'refund', input: { order, euros: 30 } });
    const ask = (message) => nodeRed.post('/examples/refunds', { user: 'ada', message });
    const decide = (id, approved) => nodeRed.post('/examples/reviews', { id, approved });
    script({ 'One order': { toolCalls: [refund('1')] }, 'Two orders': { toolCalls: [refund('2'), refund('3')] } });

    const { status, body } = await ask('One order');
    assert.deepEqual([status, body.review.input], [202, { order: '1', euros: 30 }]);
    await nodeRed.restart();
    assert.deepEqual(shownBy('approval-paid'), []);
    assert.deepEqual(await decide(body.review.id, true), { status: 200, body: { reply: 'Noted.' } });
    assert.equal((await decide(body.review.id, true)).status, 404);

    assert.equal((await ask('Two orders')).status, 202);
    const open = await get('/examples/reviews');
    const idOf = (order) => open.find(({ input }) => input.order === order).id;
    assert.deepEqual(await decide(idOf('2'), false), { status: 202, body: { pendingReviews: 1 } });
    assert.deepEqual(await decide(idOf('3'), true), { status: 200, body: { reply: 'Noted.' } });
    await eventually(() =>
      assert.deepEqual(
        shownBy('approval-paid').map(({ order }) => order),
        ['1', '3'],
      ),
    );
    assert.doesNotMatch(nodeRed.log(), /headers|No response object/i);
  },

  async '10 - Memory for another LLM node'() {
    script({ 'What colour': 'Green.' }, { 'My bicycle is a green Brompton': [['user', 'owns', 'Brompton']] });
    assert.equal(await click('other-tell', 'other-reply'), 'Noted.');
    assert.equal(await click('other-ask', 'other-reply'), 'Green.');
    assert.match(lastTurn().system, /My bicycle is a green Brompton/);
    await promptOnceLearnt('other-ask', 'other-reply', /owns.*Brompton/);
  },

  async '11 - Erase a user'() {
    const stored = async () => JSON.stringify(await click('erase-show', 'erase-exported'));
    script(
      { walnuts: call('memory_write', { key: 'allergy', value: 'nuts' }) },
      { 'I live in Rome': [['user', 'lives_in', 'Rome']] },
    );
    await click('erase-tell', 'erase-reply');
    await eventually(async () => assert.match(await stored(), /lives_in/));
    assert.match(await stored(), /allergy/);
    await click('erase-erase', 'erase-erased');
    assert.doesNotMatch(await stored(), /nuts|allergy|Rome/);
  },

  async '20 - A backup every night'() {
    await click('backup-tell', 'backup-reply');
    const { file } = await click('backup-nightly', 'backup-copied');
    assert.match(file, /backups.(mon|tues|wednes|thurs|fri|satur|sun)day\.sqlite$/);
    const copy = new Database(file, { readonly: true });
    const events = copy.prepare('select content from example_backup_events').all();
    copy.close();
    assert.match(JSON.stringify(events), /allergic to walnuts/);
  },
};

describe('the example flows', () => {
  const nodes = EXAMPLE_NAMES.flatMap(readExample);

  it('each have a check, here or in a file of their own', () => {
    const folder = join(__dirname, 'examples');
    const apart = readdirSync(folder).map((file) => readFileSync(join(folder, file), 'utf8'));
    const isChecked = (name) => name in CHECKS || apart.some((text) => text.includes(name));
    assert.deepEqual(EXAMPLE_NAMES.filter(isChecked), EXAMPLE_NAMES);
  });

  it('name their model server, so that none is reached by default', () => {
    for (const { id, type, baseUrl } of nodes) if (type === 'agent-model') assert.match(baseUrl, /^http:/, id);
  });

  it('share no id, route or store', () => {
    const names = nodes.flatMap(({ id, type, method, url, facts, events }) =>
      [id, facts, events, type === 'http in' && `${method} ${url}`].filter(Boolean),
    );
    assert.deepEqual(
      names.filter((name, index) => names.indexOf(name) !== index),
      [],
    );
  });

  it('say what to try on every tab, and save what the editor saves', () => {
    for (const { id, type, configVersion, outputs, wires } of nodes) {
      if (type === 'tab')
        assert.ok(
          nodes.some((node) => node.z === id && node.type === 'comment' && node.info),
          id,
        );
      if (type.startsWith('agent')) assert.equal(configVersion, 2, id);
      if (type === 'agent') assert.equal(outputs, wires.length, id);
    }
  });

  describe('imported together', () => {
    before(async () => {
      server = await startModelServer();
      nodeRed = await startNodeRed();
      ({ click, shownBy } = driveExample(nodeRed));
      const paths = Object.keys(CHECKS).map(
        (name) => `/library/examples/flows/${PACKAGE_NAME}/${encodeURIComponent(name)}`,
      );
      const flows = (await Promise.all(paths.map(get))).flat();
      await nodeRed.deploy(withModelUrl(flows, server.url).map(withLoggedDebug));
    });
    after(() => Promise.all([nodeRed?.dispose(), server.close()]));
    beforeEach(() => {
      server.requests.length = 0;
      script({});
    });

    it('deploy with no warning', () => assert.doesNotMatch(nodeRed.log(), /\[(warn|error)\] \[/));

    for (const [name, check] of Object.entries(CHECKS)) {
      it(name, async () => {
        await check();
        assert.deepEqual(server.rejections.splice(0), []);
      });
    }
  });
});
