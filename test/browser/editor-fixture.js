const assert = require('node:assert/strict');
const { AgentRig } = require('#harness/agent-rig');
const { loadEditor, openEditor, scriptErrorsOf } = require('#harness/browser');
const { lean } = require('#harness/lean-node-red');
const { PanelPage } = require('#harness/panel-page');
const { sharedBrowser, sharedRig } = require('./shared-programs');

// Starting a page takes longer than most tests do, so the suites share one.
let page;

/** Leaves the editor, and forgets its login and its sidebar. */
async function leaveEditor() {
  if (!page || page.url() === 'about:blank') return;
  await page.evaluate('localStorage.clear()');
  await page.goto('about:blank');
}

class EditorFixture {
  get nodeRed() {
    return this.rig.nodeRed;
  }

  /** A freshly loaded editor, on the flows that are deployed. */
  async load(login) {
    await leaveEditor();
    if (page) await loadEditor(page, this.nodeRed.adminUrl, login);
    else page = await openEditor(await sharedBrowser(), this.nodeRed.adminUrl, { login });
    return page;
  }

  async open(flows, { credentials, login } = {}) {
    await leaveEditor();
    await this.nodeRed.deploy(flows, 'full', credentials);
    return this.load(login);
  }

  /** The rig's usual flow, on an empty database. */
  async reset({ agent, ...changes } = {}) {
    await leaveEditor();
    await this.rig.reset({ agent: { x: 300, y: 560, ...agent }, ...changes });
  }

  async panel(tab, login) {
    return PanelPage.open(await this.load(login), tab);
  }
}

/** With options, the suite has a Node-RED of its own, and the usual code editor. A test fails if a script in the page threw. */
function editorFixture(options) {
  const fixture = new EditorFixture();
  before(async () => {
    fixture.rig = options ? await AgentRig.start(lean(options)) : await sharedRig();
  });
  afterEach(() => assert.deepEqual(scriptErrorsOf(page).splice(0), []));
  after(async () => {
    await leaveEditor();
    if (options) await fixture.rig?.dispose();
  });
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
