import { messageOf } from '../../common/agent-error';
import type { MemoryQuery, TurnMemory } from '../../worker/operations/load-memory';
import type { AgentHandle } from '../agent-handle';
import { readableGraph, sharedOwners } from '../../deployment/graph-access';
import type { GraphSection, MemoryBlocks } from './memory-blocks';
import type { TurnMessage } from '../turn/turn-types';

type Question = Pick<TurnMessage, 'text' | 'caller' | 'userName'> & { instruction?: string };

/** For the date line and the blocks' own words. */
const FRAME_CHARS = 500;

export function recalls({ settings }: AgentHandle): boolean {
  return settings.recallEnabled && settings.context !== 'none';
}

/** What to read from the agent's own database for a message. */
export function memoryQuery(agent: AgentHandle, { text, caller, userName, instruction = '' }: Question): MemoryQuery {
  const { memory, context, contextSize, graphEnabled, memoryBudget } = agent.settings;
  const messages = { full: Infinity, summary: Infinity, lastn: contextSize, none: 0 }[context];
  return {
    memory,
    caller,
    query: text,
    speaker: { userId: caller.userId, name: userName },
    history: { messages, chars: agent.model.maxPromptChars },
    reservedChars:
      FRAME_CHARS +
      instruction.length +
      text.length +
      (agent.settings.recallEnabled && sharedOwners(agent, caller).owners.length > 0 ? memoryBudget : 0),
    withSummary: context === 'summary',
    withRecall: recalls(agent),
    graph: graphEnabled ? readableGraph(agent, caller) : null,
    budget: memoryBudget,
  };
}

/** Adds the graphs that others share, each read from its owner's database, to what the agent's own gave. */
export async function withSharedGraphs(
  agent: AgentHandle,
  { caller, speaker, query, budget, memory }: MemoryQuery,
  { facts, summary, recalled, graph, recentText }: TurnMemory,
): Promise<{ blocks: MemoryBlocks; warnings: string[] }> {
  const { owners, warnings } = sharedOwners(agent, caller);
  const graphs: GraphSection[] = graph?.text ? [{ ...graph, agentId: memory.agentId }] : [];
  let left = budget;
  for (const [index, owner] of owners.entries()) {
    const shared = readableGraph(owner, caller);
    const ownerName = owner.settings.name;
    // An equal part of what is left, so that room which a small graph does not use goes to the next.
    const request = {
      graph: shared,
      speaker,
      query,
      recentText,
      ownerName,
      budget: Math.floor(left / (owners.length - index)),
    };
    try {
      const block = await owner.client.call('graphBlock', request);
      if (!block.text) continue;
      graphs.push({ ...block, agentId: shared.agentId });
      left -= block.text.length + '\n\n'.length;
    } catch (error) {
      warnings.push(`The graph of "${ownerName}" could not be read and was left out. ${messageOf(error)}`);
    }
  }
  return { blocks: { facts, summary, graphs, recalled }, warnings };
}
