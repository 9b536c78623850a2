// Preloaded into each thread of a Node-RED. The debugger hears of every script, whether required or imported.
const { appendFileSync } = require('node:fs');
const { Session } = require('node:inspector');

const seen = new Set();
const session = new Session();
session.connect();
session.on('Debugger.scriptParsed', ({ params }) => {
  const [, name] = /.*node_modules\/((?:@[^/]+\/)?[^/]+)/.exec(params.url.replaceAll('\\', '/')) ?? [];
  if (!name || seen.has(name)) return;
  seen.add(name);
  appendFileSync(process.env.AGENT_TEST_PACKAGES_FILE, `${name}\n`);
});
session.post('Debugger.enable');
