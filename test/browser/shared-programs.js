const { AgentRig } = require('#harness/agent-rig');
const { launchBrowser, SHORT_LIVED_PAGES } = require('#harness/browser');
const { lean } = require('#harness/lean-node-red');

/** Monaco is a good part of the editor's start, and only the tool's dialog shows it. */
const PLAIN_CODE_EDITOR = { editorTheme: { codeEditor: { lib: 'basic' } } };

// Starting Node-RED or Chromium takes longer than most tests do, so the suites share them.
let browser;
let rig;
after(() => Promise.all([browser?.close(), rig?.dispose()]));

const sharedBrowser = async () => (browser ??= await launchBrowser(SHORT_LIVED_PAGES));
const sharedRig = async () => (rig ??= await AgentRig.start(lean({ settings: PLAIN_CODE_EDITOR })));

module.exports = { sharedBrowser, sharedRig };
