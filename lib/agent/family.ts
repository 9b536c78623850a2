import type { AgentHandle } from './agent-handle';
import { twinsOf } from './graph-access';

/** Every node of the agent and of its sub-agents at any depth, the agent first. */
export function familyOf(agent: AgentHandle): AgentHandle[] {
  const family = new Set([agent]);
  for (const member of family) {
    const subAgents = member.settings.subAgentIds.flatMap((id) => member.findAgent(id) ?? []);
    for (const relative of [...twinsOf(member), ...subAgents]) family.add(relative);
  }
  return [...family];
}

/** One node for each logical agent of the family. */
export function distinctFamilyOf(agent: AgentHandle): AgentHandle[] {
  return familyOf(agent).filter(
    (member, index, all) => !all.slice(0, index).some((other) => twinsOf(member).includes(other)),
  );
}
