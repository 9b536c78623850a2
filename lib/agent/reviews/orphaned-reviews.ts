import type { AgentHandle } from '../agent-handle';
import type { RunState } from '../turn/turn-types';

export interface Orphans {
  reviewIds: string[];
  /** The paused turns of the sub-agents that are gone. */
  runIds: string[];
}

/** What waits inside sub-agents of a paused turn that no longer run, or that their caller no longer lists. */
export function orphansOf(agent: AgentHandle | undefined, { waiting, runId }: RunState): Orphans {
  const parts = waiting.map((call): Orphans => {
    if ('reviewId' in call) return { reviewIds: agent ? [] : [call.reviewId], runIds: [] };
    const listed = agent?.settings.subAgentIds.map((id) => agent.findAgent(id));
    return orphansOf(
      listed?.find((subAgent) => subAgent?.placement.nodeId === call.subRun.nodeId),
      call.subRun,
    );
  });
  return {
    reviewIds: parts.flatMap(({ reviewIds }) => reviewIds),
    runIds: [...(agent ? [] : [runId]), ...parts.flatMap(({ runIds }) => runIds)],
  };
}
