import { callAdmin } from '../../harness/admin-api';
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

/** A route of the agent `bot`. With a body it is a POST. */
export async function panelRoute<Answer>(red: BenchNodeRed, path: string, body?: object): Promise<Answer> {
  const answer = await callAdmin(red.nodeRed, `${body ? 'POST' : 'GET'} agents/bot/${path}`, { body });
  if (answer.status !== 200) throw new Error(`${path}: ${JSON.stringify(answer.body)}`);
  return answer.body as Answer;
}

export async function millisecondsOf(work: () => Promise<unknown>): Promise<number> {
  const started = performance.now();
  await work();
  return performance.now() - started;
}
