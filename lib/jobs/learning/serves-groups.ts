import type { AgentHandle } from '../../agent/agent-handle';

/** Whether the agent talks in groups, by itself or as a sub-agent of one that does. */
export function servesGroups(agent: AgentHandle): boolean {
  const serving = new Set([...agent.neighbours()].filter(({ settings }) => settings.usesGroups));
  for (const caller of serving) {
    for (const subAgent of caller.settings.subAgentIds.flatMap((id) => caller.findAgent(id) ?? [])) {
      serving.add(subAgent);
    }
  }
  return serving.has(agent);
}
