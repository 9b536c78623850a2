import { EventEmitter, once } from 'node:events';
import type { Placement } from './sharing';
import type { AgentHandle } from '../agent/agent-handle';
import type { FlowTool } from '../agent/tools/flow-tool';
import { SessionQueue } from '../agent/scheduling/session-queue';

function lookUp<T>(nodes: ReadonlyMap<string, T>, from: Placement, id: string): T | undefined {
  // Inside a subflow, an id from the canvas means the copy in the nearest enclosing instance.
  const candidates = [...from.instanceIds.map((instance) => `${instance}-${id}`), id];
  return candidates.map((candidate) => nodes.get(candidate)).find(Boolean);
}

/** The running agents and tools. A partial deploy replaces any of them, so nobody keeps what they find here. */
export class Deployment<Agent extends AgentHandle = AgentHandle> {
  readonly sessions = new SessionQueue();
  readonly agents = new Map<string, Agent>();
  readonly tools = new Map<string, FlowTool>();
  private readonly events = new EventEmitter().setMaxListeners(0);
  private state: 'deploying' | 'stalled' | 'settled' = 'deploying';

  get isSettled(): boolean {
    return this.state === 'settled';
  }

  findAgent(from: Placement, id: string): Agent | undefined {
    return lookUp(this.agents, from, id);
  }

  findTool(from: Placement, id: string): FlowTool | undefined {
    return lookUp(this.tools, from, id);
  }

  /** Nodes are being stopped or started: until `settle`, one that is missing may only be on its way. */
  unsettle(): void {
    this.state = 'deploying';
  }

  settle(): void {
    this.state = 'settled';
    for (const agent of this.agents.values()) agent.onDeployed();
    this.events.emit('change');
  }

  /** A node type is missing, so the changed flows stay stopped. The others run on, and must not wait for them. */
  stall(): void {
    if (this.isSettled) return;
    this.state = 'stalled';
    this.events.emit('change');
  }

  /** Every node that will run is running. */
  async whenAtRest(signal?: AbortSignal): Promise<void> {
    while (this.state === 'deploying') await this.nextChange(signal);
  }

  /** Every deployed node is running, so one that is missing is really gone. */
  async whenSettled(signal?: AbortSignal): Promise<void> {
    while (!this.isSettled) await this.nextChange(signal);
  }

  private async nextChange(signal?: AbortSignal): Promise<void> {
    await once(this.events, 'change', { signal }).catch(() => signal?.throwIfAborted());
  }
}
