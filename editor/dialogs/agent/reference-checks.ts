import { LIMITS } from '../../../lib/common/limits';
import { idsOf, isEnvReference, nodeOfType } from '../../canvas/flow-nodes';
import { translatorFor } from '../../canvas/translator';
import { parseShares, shareProblem, sharesOf } from '../../sharing/shares';

const t = translatorFor('agent');

function hasMissing(type: string, ids: unknown): boolean {
  return idsOf(ids).some((id) => !isEnvReference(id) && !nodeOfType(type, id));
}

function chainProblem(subAgents: unknown, callers: string[]): string | undefined {
  for (const id of idsOf(subAgents)) {
    if (callers.includes(id)) return t('error.cycle');
    if (callers.length > LIMITS.subAgentDepth) return t('error.depth', { max: LIMITS.subAgentDepth });
    const problem = chainProblem(nodeOfType('agent', id)?.subAgents, [...callers, id]);
    if (problem) return problem;
  }
  return undefined;
}

export function toolsProblem(tools: unknown): string | undefined {
  return hasMissing('agent-tool', tools) ? t('error.missingTool') : undefined;
}

export function serversProblem(servers: unknown): string | undefined {
  return hasMissing('agent-mcp', servers) ? t('error.missingServer') : undefined;
}

export function subAgentsProblem(subAgents: unknown, agent: Red.Node): string | undefined {
  return hasMissing('agent', subAgents) ? t('error.missingSubAgent') : chainProblem(subAgents, [agent.id]);
}

export function sharesProblem(shares: unknown, owner: Red.Node): string | undefined {
  if (!parseShares(shares)) return t('share.notAList');
  const problem = sharesOf(owner)
    .map((share) => shareProblem(owner, share))
    .find(Boolean);
  return problem && t(`share.${problem}`);
}
