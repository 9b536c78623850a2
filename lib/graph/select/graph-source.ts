import { AGENT_WIDE } from '../../memory/audience';
import type { MemorySource } from '../../memory/memory-source';
import { givenGraph } from './given-graph';
import { graphBlock } from './graph-block';

export const graphSource: MemorySource = {
  name: 'graph',
  label: 'graph memory',
  priority: 50,
  followsMessage: true,
  async supply(storage, query) {
    const { agentId } = query.memory;
    const [layer = AGENT_WIDE, ...otherLayers] = query.audience.graph.reads;
    const { text, wordings, ids } = await graphBlock(storage, { ...query, graph: { agentId, layer }, otherLayers });
    const notes = ids.notes.length > 0 && { notes: ids.notes.length };
    const counts = { entities: ids.entities.length, relationships: ids.relationships.length, ...notes };
    const supplied = { graphs: [{ agentId, ...counts, ids }] };
    return text ? { text, supplied, ...(query.withWordings && { wordings }) } : null;
  },
  given: givenGraph,
};
