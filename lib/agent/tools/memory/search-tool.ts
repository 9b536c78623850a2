import type { Caller } from '../../../common/ids';
import type { JsonObject } from '../../../common/json';
import { searchAllDocuments } from '../../../memory/documents/agent-documents';
import { placeOf } from '../../../memory/documents/citations';
import { type AgentHandle, conversationWith } from '../../agent-handle';
import { meaningFor } from '../../prompt/meaning';
import { recalls, sourcesOf } from '../../prompt/supply-memory';
import type { MemoryTool } from './memory-tool';

const PASSAGES = 5;

export interface CallerSearch {
  caller: Caller;
  query: string;
  /** Turns that the model can see anyway. */
  excludeRunIds?: string[];
  warn(message: string): void;
}

/** Messages, facts, notes and passages of documents, by words and by meaning. */
export async function searchAgentMemory(agent: AgentHandle, asked: CallerSearch): Promise<JsonObject[]> {
  const { caller, query, excludeRunIds, warn } = asked;
  const conversation = conversationWith(agent, caller);
  const sources = [...sourcesOf(agent, conversation.audience), 'recall' as const];
  const search = { ...conversation, query, sources, excludeRunIds };
  const meaning = await meaningFor(agent, search, warn);
  const budget = agent.settings.memoryBudget;
  const found = await agent.client.call('searchMemory', { ...search, meaning, budget });
  const passages = await searchAllDocuments(agent, { ...search, meaning, limit: PASSAGES }, warn);
  let chars = 0;
  const fitting = passages.filter(({ text }, place) => (chars += text.length) <= budget || place === 0);
  return [...found, ...fitting.map((passage) => ({ document: placeOf(passage), text: passage.text }))];
}

export const searchTool: MemoryTool<{ query: string }> = {
  name: 'memory_search',
  description:
    'Search earlier messages that you can no longer see, and stored facts, notes and documents. Use the words that they would contain.',
  properties: { query: { type: 'string' } },
  required: ['query'],
  isOffered: recalls,
  async run(agent, { query }, { journal, visibleRunIds }) {
    const found = await searchAgentMemory(agent, {
      caller: journal.state.caller,
      query,
      excludeRunIds: visibleRunIds,
      warn: (warning) => journal.warn(warning),
    });
    journal.add({ method: 'memory.read', content: { query, found: found.length } });
    return found.length > 0 ? found : 'No earlier message matches.';
  },
};
