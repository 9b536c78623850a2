const assert = require('node:assert/strict');
const { launchBrowser, openEditor, scriptErrorsOf } = require('#support/browser');
const { startNodeRed } = require('#support/node-red');

/** One Node-RED and one browser for a suite. `open(flows)` deploys the flows and gives a fresh editor on them. */
function editorFixture(options = {}) {
  let browser;
  let page;
  const fixture = {
    nodeRed: undefined,
    async open(flows, { credentials, ...editorOptions } = {}) {
      await fixture.nodeRed.deploy(flows, 'full', credentials);
      page = await openEditor(browser, fixture.nodeRed.adminUrl, editorOptions);
      return page;
    },
  };
  before(async () => {
    [fixture.nodeRed, browser] = await Promise.all([startNodeRed({ flows: [], ...options }), launchBrowser()]);
  });
  afterEach(async () => {
    const errors = page ? scriptErrorsOf(page) : [];
    await page?.close();
    page = undefined;
    assert.deepEqual(errors, []);
  });
  after(() => Promise.all([browser?.close(), fixture.nodeRed?.dispose()]));
  return fixture;
}

/** Places nodes in a column near the top left of their flow, where no sidebar covers them. */
function laidOut(nodes) {
  const rows = new Map();
  return nodes.map((node) => {
    if (!node.z) return node;
    rows.set(node.z, (rows.get(node.z) ?? 0) + 1);
    return { x: 240, y: rows.get(node.z) * 60, wires: [], ...node };
  });
}

module.exports = { editorFixture, laidOut };
