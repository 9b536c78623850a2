import { recalls } from '../../prompt/supply-memory';
import { type MemoryTool, targetOf } from './memory-tool';

const SEARCH_RESULTS = 10;

export const searchTool: MemoryTool<{ query: string }> = {
  name: 'memory_search',
  description: 'Search earlier messages that you can no longer see. Use the words that they would contain.',
  properties: { query: { type: 'string' } },
  required: ['query'],
  isOffered: recalls,
  async run(agent, { query }, turn) {
    const search = {
      query,
      limit: SEARCH_RESULTS,
      budget: agent.settings.memoryBudget,
      excludeRunIds: turn.visibleRunIds,
    };
    const found = await agent.client.call('recall', { ...targetOf(agent, turn), ...search });
    turn.journal.add({ method: 'memory.read', content: { query, found: found.length } });
    if (found.length === 0) return 'No earlier message matches.';
    return found.map(({ time, role, name, text }) => ({ time, speaker: name ?? role, text }));
  },
};
