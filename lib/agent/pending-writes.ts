import { getOrSet } from '../common/collections';
import type { AgentHandle } from './agent-handle';

/** Each write with the name of its action. */
const pending = new WeakMap<AgentHandle, Map<Promise<unknown>, string>>();

export function asPendingWrite<Result>(agent: AgentHandle, action: string, write: Promise<Result>): Promise<Result> {
  const writes = getOrSet(pending, agent, () => new Map());
  writes.set(write, action);
  return write.finally(() => writes.delete(write));
}

/** Waits for the writes that are in line or between their steps now. With `action`, only for those of it. */
export async function earlierWritesEnded(agent: AgentHandle, action?: string): Promise<void> {
  const writes = [...(pending.get(agent) ?? [])].filter(([, name]) => name === (action ?? name));
  await Promise.allSettled(writes.map(([write]) => write));
}
