import type { NodeAPI } from 'node-red';
import type { Agent } from '../lib/agent/agent';
import { Deployment } from '../lib/deployment/deployment';
import type { Placement } from '../lib/deployment/sharing';

/** One for the process: Node-RED loads each node type separately, and all of them meet here. */
export const deployment = new Deployment<Agent>();

/** Deployed agents that cannot run, by node id, so that others can say why. */
export const misconfiguredAgents = new Map<string, { placement: Placement; message: string }>();

const unsettle = (): void => deployment.unsettle();
const settle = (): void => deployment.settle();

export function followDeploys({ events }: NodeAPI): void {
  if (events.listeners('flows:started').includes(settle)) return;
  events.on('flows:stopping', unsettle);
  events.on('flows:starting', unsettle);
  events.on('flows:started', settle);
  events.on('runtime-event', ({ id, payload }: { id: string; payload?: { error?: string } }) => {
    if (id === 'runtime-state' && payload?.error) deployment.stall();
  });
}
