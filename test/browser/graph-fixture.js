const assert = require('node:assert/strict');
const { loadEditor, openEditor, scriptErrorsOf } = require('#harness/browser');
const { eventually } = require('#harness/eventually');
const { GraphPage } = require('#harness/graph-page');
const { GraphDriver } = require('#support/graph-driver');
const { sharedBrowser, sharedRig } = require('./shared-programs');

class GraphFixture extends GraphDriver {
  #graph;

  /** Clicks the agent's brain in a freshly loaded editor. A new page would take three times as long. */
  async open() {
    const { adminUrl } = this.rig.nodeRed;
    if (this.page) await loadEditor(this.page, adminUrl);
    else {
      this.page = await openEditor(await sharedBrowser(), adminUrl);
      this.#graph = await GraphPage.watching(this.page);
    }
    // The picture then comes to rest at once. The tests of its motion switch this back.
    await this.page.emulateMedia({ reducedMotion: 'reduce' });
    await this.#graph.open('agent');
    return this.#graph;
  }

  async openWith(items, changes) {
    await this.load(items, changes);
    return this.open();
  }
}

const fixture = new GraphFixture();

/** One page for all the Graph tab's suites. */
function graphFixture() {
  before(async () => (fixture.rig = await sharedRig()));
  after(() => fixture.page?.goto('about:blank'));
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
