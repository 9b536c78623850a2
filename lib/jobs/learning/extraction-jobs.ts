import type { AgentHandle } from '../../agent/agent-handle';
import type { Caller } from '../../common/ids';
import { servesGroups } from '../../deployment/family';
import { distinctGraphs, writableOwners } from '../../deployment/graph-access';
import { AGENT_WIDE } from '../../memory/audience';
import { conversationIn } from '../../memory/memory-ref';
import type { NewJob } from '../../storage/jobs';
import { keyOf } from '../../storage/key-of';
import type { ExtractionJob } from './extract';
import { cutTurn, type ExtractionTurn } from './extraction-turn';
import { vocabularyOf } from './vocabulary';

export function extractionJobs(
  agent: AgentHandle,
  caller: Caller,
  runId: string,
  turn: ExtractionTurn,
): NewJob<ExtractionJob>[] {
  const { memory, learn, graphEnabled } = agent.settings;
  if (!learn) return [];
  const owners = distinctGraphs([...(graphEnabled ? [agent] : []), ...writableOwners(agent, caller.userId === null)]);
  return owners.flatMap(({ settings: owner }) => {
    const layer = conversationIn(owner.memory, caller, owner.graphScope).audience.graph.writes;
    if (!layer) return [];
    if (layer === AGENT_WIDE && (caller.groups || servesGroups(agent))) {
      agent.warn(
        `Private turns are not learnt into the graph of "${owner.name}", because it is one for everyone and the groups could read it. Give that agent a memory with User scope, and the graphScope "auto".`,
      );
      return [];
    }
    const { agentId: ownerId, redactSecrets } = owner.memory;
    const graph = { agentId: ownerId, layer };
    const rules = { exclusiveRelations: owner.exclusiveRelations, vocabulary: vocabularyOf(owner), redactSecrets };
    const payload = { memory, graph, turn: cutTurn(turn), ...rules };
    const queue = keyOf('graph', ownerId, layer.userId, layer.sessionId);
    return [{ kind: 'extraction' as const, queue, agentId: memory.agentId, ownerId, ...caller, runId, payload }];
  });
}
