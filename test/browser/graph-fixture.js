const assert = require('node:assert/strict');
const { AgentRig } = require('#support/agent-rig');
const { launchBrowser, openEditor, scriptErrorsOf } = require('#support/browser');
const { eventually } = require('#support/eventually');
const { GraphPage } = require('#support/graph-page');

const triple = (source, type, target, more) => ({ source, type, target, ...more });

const HOME = {
  entities: [
    { name: 'Kitchen', type: 'room' },
    { name: 'Lamp', type: 'device', properties: { watts: 9 } },
    { name: 'Switch', type: 'control' },
  ],
  relationships: [triple('Lamp', 'located_in', 'Kitchen'), triple('Switch', 'controls', 'Lamp')],
};

/** One Node-RED, model and browser for a suite. */
function graphFixture() {
  let browser;
  let page;
  const fixture = {
    rig: undefined,
    /** An empty memory, whose agent learns. */
    async reset({ agent, ...changes } = {}) {
      await fixture.rig.reset({ agent: { persistentMemoryEnabled: true, ...agent }, ...changes });
    },
    /** Clicks the agent's brain in a fresh editor. */
    async open(nodeId = 'agent') {
      page = await openEditor(browser, fixture.rig.nodeRed.adminUrl);
      // The picture then comes to rest at once. The tests of its motion switch this back.
      await page.emulateMedia({ reducedMotion: 'reduce' });
      const graph = await GraphPage.watching(page);
      await graph.open(nodeId);
      return graph;
    },
    async openWith(items, changes) {
      await fixture.reset(changes);
      await fixture.rig.act('graph.merge', items);
      return fixture.open();
    },
    /** One turn, from which the model extracts these items. */
    async learn(message, items, msg) {
      fixture.rig.server.script(({ schemaName }) => (schemaName ? { json: items } : 'ok'));
      await fixture.rig.say(message, msg);
      await fixture.rig.act('flush');
    },
    /** The stored graph as sorted names and sentences. */
    async stored(msg, path) {
      const { entities, relationships } = await fixture.rig.act('graph.get', {}, msg, path);
      const sentences = relationships.map(({ source, type, target }) => `${source} ${type} ${target}`);
      return { names: entities.map(({ name }) => name).sort(), sentences: sentences.sort() };
    },
  };
  before(async () => {
    [fixture.rig, browser] = await Promise.all([AgentRig.start(), launchBrowser()]);
  });
  afterEach(async () => {
    const errors = page ? scriptErrorsOf(page) : [];
    await page?.close();
    page = undefined;
    assert.deepEqual(errors, []);
  });
  after(() => Promise.all([browser?.close(), fixture.rig?.dispose()]));
  return fixture;
}

/** Waits until `read` gives this. */
function becomes(read, expected) {
  return eventually(async () => assert.deepEqual(await read(), expected));
}

function shows(locator, text) {
  return eventually(async () => {
    const shown = await locator.textContent();
    assert.ok(shown.includes(text), `"${text}" is not in "${shown}"`);
  });
}

module.exports = { becomes, graphFixture, HOME, shows, triple };
