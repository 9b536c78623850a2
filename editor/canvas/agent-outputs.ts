import { idsOf, isEnvReference, isOn, nodeOfType, textOf } from './flow-nodes';

export const REPLY_OUTPUT = 0;
export const REVIEW_OUTPUT = 1;
export const STREAM_OUTPUT = 2;

/** The properties that decide an agent's outputs: a node's, or those in its open dialog. */
type Settings = Record<string, unknown>;

function mayBeOn(value: unknown): boolean {
  return isOn(value) || isEnvReference(value);
}

function needsReview(agent: Settings, seen = new Set<string>()): boolean {
  if (idsOf(agent.tools).some((id) => mayBeOn(nodeOfType('agent-tool', id)?.approval))) return true;
  const approvals = idsOf(agent.mcpServers).map((id) => textOf(nodeOfType('agent-mcp', id)?.approval));
  if (approvals.some((approval) => !['', 'none'].includes(approval))) return true;
  return idsOf(agent.subAgents).some((id) => {
    const subAgent = nodeOfType('agent', id);
    if (!subAgent || seen.has(id)) return false;
    return needsReview(subAgent, seen.add(id));
  });
}

export function usesOutput(agent: Settings, output: number): boolean {
  if (output === STREAM_OUTPUT) return mayBeOn(agent.stream);
  return output === REVIEW_OUTPUT ? needsReview(agent) : true;
}

/** An output that is no longer needed stays for as long as a wire leaves it. */
export function outputCount(agentId: string, agent: Settings): number {
  const used = [REPLY_OUTPUT, REVIEW_OUTPUT, STREAM_OUTPUT].filter((output) => usesOutput(agent, output));
  const wired = RED.nodes.getNodeLinks(agentId, 0).map((link) => link.sourcePort);
  return Math.max(...used, ...wired) + 1;
}
