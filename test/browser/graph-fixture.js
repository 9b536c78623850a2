const assert = require('node:assert/strict');
const { AgentRig } = require('#support/agent-rig');
const { launchBrowser, loadEditor, openEditor, scriptErrorsOf } = require('#support/browser');
const { eventually } = require('#support/eventually');
const { GraphPage } = require('#support/graph-page');
const { GraphDriver } = require('../flows/graph-driver');

class GraphFixture extends GraphDriver {
  /** Clicks the agent's brain in a freshly loaded editor. A new page would take three times as long. */
  async open() {
    const { adminUrl } = this.rig.nodeRed;
    if (this.page) await loadEditor(this.page, adminUrl);
    else this.page = await openEditor(this.browser, adminUrl);
    // The picture then comes to rest at once. The tests of its motion switch this back.
    await this.page.emulateMedia({ reducedMotion: 'reduce' });
    const graph = await GraphPage.watching(this.page);
    await graph.open('agent');
    return graph;
  }

  async openWith(items, changes) {
    await this.load(items, changes);
    return this.open();
  }
}

/** One Node-RED, model and page for a suite. */
function graphFixture() {
  const fixture = new GraphFixture();
  before(async () => {
    [fixture.rig, fixture.browser] = await Promise.all([AgentRig.start(), launchBrowser()]);
  });
  afterEach(() => assert.deepEqual(scriptErrorsOf(fixture.page).splice(0), []));
  after(() => Promise.all([fixture.browser?.close(), fixture.rig?.dispose()]));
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

module.exports = { becomes, graphFixture, shows };
