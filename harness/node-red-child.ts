// The entry point of a test's Node-RED process: the real command line program, plus a channel to the test.
import { type EventEmitter, once } from 'node:events';
import type { Server } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import type { Credentials, FlowNode } from './flow-node';

export interface DeployOrder {
  deploymentType: 'full' | 'nodes' | 'flows';
  flows: { flows: FlowNode[]; credentials?: Credentials };
}

export type ChildReport = { port: number } | { failure: string };

interface NodeRedModule {
  events: EventEmitter;
  server: Server;
  runtime: { flows: { setFlows(order: DeployOrder): Promise<unknown> } };
}

interface RuntimeEvent {
  id: string;
  payload?: { state?: string; error?: string };
}

const folder = process.env.AGENT_TEST_NODE_RED_FOLDER!;
const RED = require(folder) as NodeRedModule;

function report(message: ChildReport): void {
  process.send!(message);
}

RED.events.on('runtime-event', async ({ id, payload }: RuntimeEvent) => {
  if (id !== 'runtime-state') return;
  if (payload?.error) return report({ failure: JSON.stringify(payload) });
  if (payload?.state !== 'start') return;
  if (!RED.server.listening) await once(RED.server, 'listening');
  report({ port: (RED.server.address() as AddressInfo).port });
});

process.on('message', (order: DeployOrder) => {
  RED.runtime.flows.setFlows(order).catch((error: unknown) => report({ failure: String(error) }));
});

// The channel closes however the test process ends, even by SIGKILL.
process.on('disconnect', () => process.kill(process.pid, 'SIGKILL'));

require(join(folder, 'red.js'));
