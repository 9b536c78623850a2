import { AgentError } from '../common/agent-error';
import type { AgentHandle } from '../agent/agent-handle';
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

/** Whether the agent's memory is used in groups: by this node, by another of its id, or as a sub-agent. */
export function servesGroups(agent: AgentHandle): boolean {
  return [...agent.neighbours()].some((other) => other.settings.usesGroups && familyOf(other).includes(agent));
}

/** Where the memory of a sub-agent that is not running lies is unknown, so nobody may be told that all was covered. */
export function checkFamilyRuns(agent: AgentHandle, consequence: string): void {
  const absent = familyOf(agent).flatMap((member) =>
    member.settings.subAgentIds.filter((id) => !member.findAgent(id)).map((id) => member.nameOf(id)),
  );
  if (absent.length === 0) return;
  throw new AgentError(
    'invalid-config',
    `The sub-agent "${absent[0]}" is not running, so ${consequence}. Enable or mend it, or take it off the agent's list, and run this again.`,
  );
}
