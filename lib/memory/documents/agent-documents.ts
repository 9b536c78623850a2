// An agent's documents together with those that others share, each read from its owner's database.
import type { AgentHandle, Warn } from '../../agent/agent-handle';
import { messageOf } from '../../common/agent-error';
import { documentOwners } from '../../deployment/graph-access';
import { AGENT_WIDE, type Audience } from '../audience';
import type { MemoryBlock } from '../memory-block';
import type { SourceQuery } from '../memory-source';
import type { Meaning } from '../vectors/meaning';
import { ownersReadBy } from './document-owner';
import type { FoundPassage } from './document-views';

function leftOut({ settings }: AgentHandle, warn: Warn): (error: unknown) => never[] {
  return (error) => {
    warn(`The documents of "${settings.name}" could not be read and were left out. ${messageOf(error)}`);
    return [];
  };
}

/** The reranker has read the agent's own passages alone. */
function forOthers(meaning: Meaning | undefined): Meaning {
  return { embedding: meaning?.embedding };
}

/** The shared documents have one budget between them, as shared graphs do. */
export async function sharedDocumentBlocks(agent: AgentHandle, query: SourceQuery, warn: Warn): Promise<MemoryBlock[]> {
  const owners = documentOwners(agent, query.audience.caller);
  const shared: MemoryBlock[] = [];
  let left = query.budget;
  for (const [index, owner] of owners.entries()) {
    const { memory, name: ownerName } = owner.settings;
    const budget = Math.floor(left / (owners.length - index));
    const request = { ...query, memory, ownerName, budget, meaning: forOthers(query.meaning) };
    const blocks = await owner.client
      .call('loadBlocks', { ...request, sources: ['documents'] })
      .catch(leftOut(owner, warn));
    shared.push(...blocks);
    for (const { text } of blocks) left -= text.length + '\n\n'.length;
  }
  return shared;
}

/** All that the caller may read, best first. Scores of two agents have no common scale, so they take turns. */
export async function searchAllDocuments(
  agent: AgentHandle,
  { audience, query, meaning, limit }: { audience: Audience; query: string; meaning?: Meaning; limit: number },
  warn: Warn,
): Promise<FoundPassage[]> {
  const own = { agentId: agent.settings.memory.agentId, owners: ownersReadBy(audience), query, meaning, limit };
  const lists = await Promise.all([
    agent.client.call('searchDocuments', own),
    ...documentOwners(agent, audience.caller).map((owner) => {
      const shared = { agentId: owner.settings.memory.agentId, owners: [AGENT_WIDE], meaning: forOthers(meaning) };
      return owner.client.call('searchDocuments', { ...own, ...shared }).catch(leftOut(owner, warn));
    }),
  ]);
  return lists
    .flatMap((hits) => hits.map((hit, rank) => ({ hit, rank })))
    .sort((a, b) => a.rank - b.rank)
    .slice(0, limit)
    .map(({ hit }) => hit);
}
