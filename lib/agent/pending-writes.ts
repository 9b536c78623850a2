import type { AgentHandle } from './agent-handle';

interface PendingWrite {
  /** By id, because a write outlives a deploy of its agent's node. Null if it may write to any agent. */
  agentId: string | null;
  action: string;
}

const pending = new Map<Promise<unknown>, PendingWrite>();

export function asPendingWrite<Result>(
  agent: AgentHandle | 'any agent',
  action: string,
  write: Promise<Result>,
): Promise<Result> {
  pending.set(write, { agentId: agent === 'any agent' ? null : agent.settings.memory.agentId, action });
  return write.finally(() => pending.delete(write));
}

/** Waits for the writes that are in line or between their steps now. With `only`, just for those of that action. */
export async function earlierWritesEnded(agent: AgentHandle, only?: string): Promise<void> {
  const own = agent.settings.memory.agentId;
  const writes = [...pending].filter(
    ([, { agentId, action }]) => own === (agentId ?? own) && action === (only ?? action),
  );
  await Promise.allSettled(writes.map(([write]) => write));
}
