import { meaningFor } from '../agent/prompt/meaning';
import { MemorySupply, prepareQuery } from '../agent/prompt/supply-memory';
import { parseName } from '../common/ids';
import { checkLength, LIMITS } from '../common/limits';
import { validator } from '../common/validator';
import { textOfBlocks } from '../memory/memory-block';
import { type Action, COUNT, userConversationOf } from './action-request';

const DEFAULT_RECALLED = 10;

interface Search {
  query: string | number;
  limit?: number | string;
  budget?: number | string;
  userName?: unknown;
}

const checkSearch = validator<Search>({
  type: 'object',
  required: ['query'],
  properties: { query: { type: ['string', 'number'] }, limit: COUNT, budget: COUNT },
});

/** Plain text is taken as the query. */
function searchOf(payload: unknown): Search & { query: string } {
  const search = typeof payload === 'string' ? { query: payload } : checkSearch(payload);
  const query = String(search.query);
  checkLength('The query', query, LIMITS.messageChars);
  return { ...search, query };
}

export const recallActions = {
  async recall(request) {
    const { agent } = request;
    const { query, limit = DEFAULT_RECALLED, budget } = searchOf(request.payload);
    const search = { query, limit: Number(limit), budget: budget === undefined ? undefined : Number(budget) };
    const asked = { ...userConversationOf(request), ...search };
    const meaning = await meaningFor(agent, { ...asked, sources: ['recall'] }, (warning) => agent.warn(warning));
    return agent.client.call('recall', { ...asked, meaning });
  },

  async context(request) {
    const { agent, payload } = request;
    const { query: text, userName } = searchOf(payload);
    const question = {
      text,
      caller: userConversationOf(request).audience.caller,
      userName: parseName('payload.userName', userName),
    };
    // The other node gets no history from us, so recall may return any message.
    const query = { ...(await prepareQuery(agent, question)), history: { messages: 0, chars: 0 } };
    const warn = (warning: string): void => agent.warn(warning);
    const loaded = await agent.client.call('loadMemory', query);
    return textOfBlocks((await MemorySupply.from(agent, query, loaded, warn)).blocks);
  },
} satisfies Record<string, Action>;
