// npm start
import { randomBytes } from 'node:crypto';
import { type EventEmitter, once } from 'node:events';
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { join, resolve } from 'node:path';
import { messageOf } from '../../lib/common/agent-error';
import type { FlowNode } from '../../harness/flow-node';
import { startModelServer } from '../../harness/model-server';
import { runScript } from '../run-script';
import { chosenModel, type DemoModel } from './chosen-model';
import { standIn } from './stand-in';
import { welcome } from './welcome';

const PACKAGE_ROOT = resolve(__dirname, '../../..');
const USER_DIR = resolve('.demo');
const HOST = '127.0.0.1';

interface NodeRedModule {
  events: EventEmitter;
  server: EventEmitter & { listening: boolean };
  runtime: { flows: { setFlows(order: { flows: { flows: FlowNode[] } }): Promise<unknown> } };
}

async function availablePort(): Promise<number> {
  const port = Number(process.env.PORT || 1880);
  if (!Number.isInteger(port) || port < 1 || port > 65_535) throw new Error('PORT must be a number from 1 to 65535.');
  const probe = createServer().listen(port, HOST);
  await once(probe, 'listening').catch((error: NodeJS.ErrnoException) => {
    const cause = error.code === 'EADDRINUSE' ? 'is in use' : `cannot be opened (${messageOf(error)})`;
    throw new Error(`Port ${port} ${cause}. Choose another, as in: PORT=${port === 1881 ? 1882 : 1881} npm start`);
  });
  await once(probe.close(), 'close');
  return port;
}

function createSettings(): void {
  const file = join(USER_DIR, 'settings.js');
  if (existsSync(file)) return;
  const settings = {
    uiHost: HOST,
    flowFile: 'flows.json',
    flowFilePretty: true,
    credentialSecret: randomBytes(24).toString('hex'),
    telemetry: { enabled: false, updateNotification: false },
    editorTheme: { tours: false },
  };
  mkdirSync(USER_DIR, { recursive: true });
  writeFileSync(file, `module.exports = ${JSON.stringify(settings, null, 2)};\n`, { mode: 0o600 });
}

async function startStandIn(): Promise<DemoModel> {
  const { url } = await startModelServer({ script: standIn, record: false });
  return { baseUrl: url, name: 'rule-based-stand-in' };
}

/** The flow names only these variables, so the key is in no file, and each start may use another model. */
function exportModel({ baseUrl, name, apiKey }: DemoModel): void {
  // Node-RED leaves the text "${AGENT_API_KEY}" in place of an empty variable.
  Object.assign(process.env, { AGENT_BASE_URL: baseUrl, AGENT_MODEL: name, AGENT_API_KEY: apiKey ?? 'no-key-is-set' });
}

function demoFlows(): FlowNode[] {
  const flows: FlowNode[] = JSON.parse(readFileSync(join(PACKAGE_ROOT, 'scripts/demo/flows.json'), 'utf8'));
  const credentials = { apiKey: '${AGENT_API_KEY}' };
  return flows.map((node) => (node.type === 'agent-model' ? { ...node, credentials } : node));
}

/** Runs Node-RED's own command in this process, which then handles Ctrl+C as usual. */
async function runNodeRed(port: number): Promise<void> {
  const isFirstStart = !existsSync(join(USER_DIR, 'flows.json'));
  const RED = require('node-red') as NodeRedModule;
  const started = once(RED.events, 'flows:started');
  process.argv.splice(2, 0, '--userDir', USER_DIR, '--port', String(port), '--define', `nodesDir=${PACKAGE_ROOT}`);
  require('node-red/red.js');
  await started;
  if (!RED.server.listening) await once(RED.server, 'listening');
  if (!isFirstStart) return;
  await Promise.all([once(RED.events, 'flows:started'), RED.runtime.flows.setFlows({ flows: { flows: demoFlows() } })]);
}

runScript(async () => {
  const model = chosenModel(process.env);
  const port = await availablePort();
  createSettings();
  exportModel(model ?? (await startStandIn()));
  await runNodeRed(port);
  // After the lines that Node-RED logs as its flows start.
  setImmediate(() => console.log(welcome(`http://${HOST}:${port}`, model)));
});
