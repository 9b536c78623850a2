const assert = require('node:assert/strict');
const { AgentRig } = require('#harness/agent-rig');
const { launchBrowser, loadEditor, openEditor, scriptErrorsOf, SHORT_LIVED_PAGES } = require('#harness/browser');
const { eventually } = require('#harness/eventually');
const { GraphPage } = require('#harness/graph-page');
const { lean } = require('#harness/lean-node-red');
const { GraphDriver } = require('#support/graph-driver');

/** It takes a quarter of the editor's start. */
const WITHOUT_CODE_EDITOR = { editorTheme: { codeEditor: { lib: 'basic' } } };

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

const fixture = new GraphFixture();
after(() => Promise.all([fixture.browser?.close(), fixture.rig?.dispose()]));

/** One Node-RED, model and page for all the Graph tab's suites. */
function graphFixture() {
  before(async () => {
    fixture.browser ??= await launchBrowser(SHORT_LIVED_PAGES);
    fixture.rig ??= await AgentRig.start(lean({ settings: WITHOUT_CODE_EDITOR }));
  });
  afterEach(() => assert.deepEqual(scriptErrorsOf(fixture.page).splice(0), []));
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
