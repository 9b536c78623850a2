import { type EventEmitter, once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { createServer, type IncomingMessage, type Server, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { UNUSED_CORE_NODES } from '../lean-node-red';
import { type FlowHost, linkPackage, PACKAGE_ROOT, post } from '../node-red';
import type { DeployOrder } from '../node-red-child';
import { scratchFolder } from '../storage';
import { inlineStorageThreads } from './storage-thread';

type Handler = (request: IncomingMessage, response: ServerResponse, next?: () => void) => void;

interface EmbeddedNodeRed {
  init(server: Server, settings: object): void;
  start(): Promise<void>;
  events: EventEmitter;
  httpAdmin: Handler;
  httpNode: Handler;
  nodes: {
    stopFlows(): Promise<void>;
    startFlows(): Promise<void>;
    getContext(scope: 'global'): { keys(): string[]; set(key: string, value: undefined): void };
  };
  runtime: { flows: { setFlows(order: DeployOrder): Promise<unknown> } };
}

interface LogEntry {
  level: number;
  type?: string;
  id?: string;
  name?: string;
  msg: unknown;
}

const LEVELS: Record<number, string> = { 10: 'fatal', 20: 'error', 30: 'warn', 40: 'info' };

let output = '';
let loading: ReturnType<typeof load> | undefined;

function record({ level, type, id, name, msg }: LogEntry): void {
  output += `[${LEVELS[level]}] ${type ? `[${type}:${name || id}] ` : ''}${String(msg)}\n`;
}

/** Runs `change`, and resolves when the flows have started. */
function whenStarted({ events }: EmbeddedNodeRed, change: () => Promise<unknown>): Promise<void> {
  return new Promise((succeed, fail) => {
    function hear({ id, payload }: { id: string; payload?: { state?: string; error?: string } }): void {
      if (id !== 'runtime-state' || !(payload?.error || payload?.state === 'start')) return;
      events.off('runtime-event', hear);
      if (payload.error) fail(new Error(`Node-RED did not start its flows: ${JSON.stringify(payload)}\n${output}`));
      else succeed();
    }
    events.on('runtime-event', hear);
    change().catch(fail);
  });
}

/** Node-RED's runtime is a singleton, so a process loads it once. */
async function load(): Promise<{ RED: EmbeddedNodeRed; url: string; userDir: string }> {
  const RED = require('node-red') as EmbeddedNodeRed;
  const userDir = scratchFolder();
  linkPackage(userDir, PACKAGE_ROOT);
  writeFileSync(join(userDir, 'flows.json'), '[]');
  const server = createServer((request, response) =>
    RED.httpAdmin(request, response, () => RED.httpNode(request, response)),
  );
  await once(server.listen(0, '127.0.0.1').unref(), 'listening');
  RED.init(server, {
    userDir,
    flowFile: 'flows.json',
    readOnly: true,
    credentialSecret: false,
    disableEditor: true,
    httpAdminRoot: '/',
    httpNodeRoot: '/',
    nodesExcludes: UNUSED_CORE_NODES,
    externalModules: { palette: { allowInstall: false } },
    telemetry: { enabled: false, updateNotification: false },
    logging: { test: { level: 'info', handler: () => record } },
  });
  await whenStarted(RED, () => RED.start());
  return { RED, userDir, url: `http://127.0.0.1:${(server.address() as AddressInfo).port}` };
}

/** Node-RED's runtime with this package's nodes, inside this process. There is one, so suites take turns with it. */
export async function embedNodeRed(): Promise<FlowHost> {
  const { RED, url, userDir } = await (loading ??= load());
  const endInlining = inlineStorageThreads();
  const stop = (): Promise<void> => RED.nodes.stopFlows();
  const restart = (): Promise<void> => stop().then(() => whenStarted(RED, () => RED.nodes.startFlows()));
  const deploy: FlowHost['deploy'] = (flows, deploymentType = 'full', credentials) => {
    // As from the editor: Node-RED changes what it is given, and never sees `undefined`.
    const order = JSON.parse(JSON.stringify({ deploymentType, flows: { flows, credentials } })) as DeployOrder;
    return whenStarted(RED, () => RED.runtime.flows.setFlows(order));
  };
  return {
    url,
    adminUrl: url,
    userDir,
    log: () => output,
    deploy,
    post: (path, body = {}) => post(url + path, body),
    stop,
    restart,
    async dispose() {
      await deploy([]);
      const context = RED.nodes.getContext('global');
      for (const key of context.keys()) context.set(key, undefined);
      endInlining();
      output = '';
    },
  };
}
