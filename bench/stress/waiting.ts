import type { FlowNode } from '../../harness/flow-node';
import { benchAgent, type BenchNodeRed } from '../speed/bench-node-red';

export const BYSTANDER = { payload: 'How is the pump?', userId: 'bystander' };

/** An agent that keeps its users apart, learns and recalls. */
export function fullAgent(id: string, properties: Record<string, unknown> = {}): FlowNode[] {
  return benchAgent(id, { persistentMemoryEnabled: true, recallEnabled: true, ...properties }, { scope: 'user' });
}

/** The milliseconds of another user's slowest turn during the work. */
export async function waitDuring(red: BenchNodeRed, agentId: string, work: () => Promise<unknown>): Promise<number> {
  await red.call('startBystander', agentId, BYSTANDER);
  await work();
  return red.call('stopBystander');
}

export async function millisecondsOf(work: () => Promise<unknown>): Promise<number> {
  const started = performance.now();
  await work();
  return performance.now() - started;
}
