import { AGENT_WIDE } from '../../memory/audience';
import type { MemorySource } from '../../memory/memory-source';
import { graphBlock } from './graph-block';

export const graphSource: MemorySource = {
  name: 'graph',
  label: 'graph memory',
  priority: 50,
  followsMessage: true,
  async supply(storage, { memory: { agentId }, audience, speaker, query, recentText, budget, ownerName }) {
    const graph = { agentId, layer: audience.graph.reads[0] ?? AGENT_WIDE };
    const { text, ...counts } = await graphBlock(storage, { graph, speaker, query, recentText, budget, ownerName });
    return text ? { text, supplied: { graphs: [{ agentId, ...counts }] } } : null;
  },
};
