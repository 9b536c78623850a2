import type { Json } from '../../../common/json';
import { cutWithMarker, toText } from '../../../common/text';
import { conversationWith } from '../../agent-handle';
import { meaningFor } from '../../prompt/meaning';
import { recalls } from '../../prompt/supply-memory';
import type { MemoryTool } from './memory-tool';

const SEARCH_RESULTS = 20;
const FACT_CHARS = 700;

export const searchTool: MemoryTool<{ query: string }> = {
  name: 'memory_search',
  description:
    'Search earlier messages that you can no longer see, and stored facts and notes. Use the words that they would contain.',
  properties: { query: { type: 'string' } },
  required: ['query'],
  isOffered: recalls,
  async run(agent, { query }, { journal, visibleRunIds }) {
    const search = {
      ...conversationWith(agent, journal.state.caller),
      query,
      sources: ['recall' as const],
      excludeRunIds: visibleRunIds,
    };
    const { messages, facts } = await agent.client.call('searchMemory', {
      ...search,
      meaning: await meaningFor(agent, search, (warning) => journal.warn(warning)),
      limit: SEARCH_RESULTS,
      budget: agent.settings.memoryBudget,
      withPartners: true,
    });
    const found: Json[] = [
      ...messages.map(({ time, role, name, text }) => ({ time, speaker: name ?? role, text })),
      ...facts.map(({ key, value }) => ({ fact: key, value: cutWithMarker(toText('The fact', value), FACT_CHARS) })),
    ];
    journal.add({ method: 'memory.read', content: { query, found: found.length } });
    return found.length > 0 ? found : 'No earlier message matches.';
  },
};
