import { searchAllDocuments } from '../../../memory/documents/agent-documents';
import { placeOf } from '../../../memory/documents/citations';
import { conversationWith } from '../../agent-handle';
import { meaningFor } from '../../prompt/meaning';
import { recalls, sourcesOf } from '../../prompt/supply-memory';
import type { MemoryTool, ReadingContext } from './memory-tool';

const PASSAGES = 5;

export const searchTool: MemoryTool<{ query: string }, ReadingContext> = {
  name: 'memory_search',
  description:
    'Search earlier messages that you can no longer see, and stored facts, notes and documents. Use the words that they would contain.',
  properties: { query: { type: 'string' } },
  required: ['query'],
  isOffered: recalls,
  async run(agent, { query }, { journal, visibleRunIds }) {
    const warn = (warning: string): void => journal.warn(warning);
    const conversation = conversationWith(agent, journal.state.caller);
    const sources = [...sourcesOf(agent, conversation.audience), 'recall' as const];
    const search = { ...conversation, query, sources, excludeRunIds: visibleRunIds };
    const meaning = await meaningFor(agent, search, warn);
    const budget = agent.settings.memoryBudget;
    const remembered = await agent.client.call('searchMemory', { ...search, meaning, budget });
    const passages = await searchAllDocuments(agent, { ...search, meaning, limit: PASSAGES }, warn);
    let chars = 0;
    const fitting = passages.filter(({ text }, place) => (chars += text.length) <= budget || place === 0);
    const found = [...remembered, ...fitting.map((passage) => ({ document: placeOf(passage), text: passage.text }))];
    journal.add({ method: 'memory.read', content: { query, found: found.length } });
    return found.length > 0 ? found : 'Nothing in memory matches.';
  },
};
