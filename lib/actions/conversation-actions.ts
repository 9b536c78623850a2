import { setTimeout as sleep } from 'node:timers/promises';
import { parseName } from '../common/ids';
import { checkLength, LIMITS } from '../common/limits';
import { looksLikeTime, parseTime } from '../common/parse-time';
import { validator } from '../common/validator';
import { EVENT_METHODS, type EventMethod } from '../memory/events/event-types';
import type { EventQuery } from '../memory/events/events';
import type { JobCounts } from '../storage/jobs';
import type { AgentHandle } from '../agent/agent-handle';
import { distinctFamilyOf } from '../deployment/family';
import { memoryText } from '../agent/prompt/memory-blocks';
import { memoryQuery, withSharedGraphs } from '../agent/prompt/supply-memory';
import { type Action, conversationOf, COUNT, optionalArguments, userConversationOf } from './action-request';
import { addMessages } from './add-messages';

const DEFAULT_EVENTS = 100;
const DEFAULT_RECALLED = 10;
const LONGEST_FLUSH_POLL_MS = 200;

const eventArguments = optionalArguments<{ limit: number | string; before: unknown; method: EventMethod }>({
  limit: COUNT,
  before: {},
  method: { enum: EVENT_METHODS },
});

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

function beforeOf(before: unknown): EventQuery['before'] {
  if (before === undefined || before === null || before === '') return undefined;
  return looksLikeTime(before) ? { time: parseTime('payload.before', before) } : { id: String(before) };
}

async function flush(agent: AgentHandle): Promise<JobCounts> {
  for (let waitMs = 5; ; waitMs = Math.min(waitMs * 2, LONGEST_FLUSH_POLL_MS)) {
    const family = distinctFamilyOf(agent);
    const counts = await Promise.all(
      family.map(({ client, settings }) => client.call('countJobs', { agentId: settings.memory.agentId })),
    );
    const total = (name: keyof (typeof counts)[number]): number => counts.reduce((sum, count) => sum + count[name], 0);
    if (total('due') === 0) return { pending: total('pending'), failed: total('failed') };
    for (const member of family) member.wake();
    await sleep(waitMs);
  }
}

export const conversationActions = {
  'events.list'(request) {
    const { limit = DEFAULT_EVENTS, before, method } = eventArguments(request.payload);
    return request.agent.client.call('listEvents', {
      ...conversationOf(request),
      limit: Number(limit),
      before: beforeOf(before),
      method,
    });
  },

  'messages.add': addMessages,

  'history.clear': (request) => request.agent.client.call('clearHistory', conversationOf(request)),

  recall(request) {
    const { query, limit = DEFAULT_RECALLED, budget } = searchOf(request.payload);
    const search = { query, limit: Number(limit), budget: budget === undefined ? undefined : Number(budget) };
    return request.agent.client.call('recall', { ...userConversationOf(request), ...search });
  },

  async context(request) {
    const { agent, payload } = request;
    const { query: text, userName } = searchOf(payload);
    const question = {
      text,
      caller: userConversationOf(request).caller,
      userName: parseName('payload.userName', userName),
    };
    // The other node gets no history from us, so recall may return any message.
    const query = { ...memoryQuery(agent, question), history: { messages: 0, chars: 0 } };
    const { blocks, warnings } = await withSharedGraphs(agent, query, await agent.client.call('loadMemory', query));
    for (const warning of warnings) agent.warn(warning);
    return memoryText(blocks);
  },

  'reviews.list': ({ agent }) => agent.client.call('listReviews', { agentId: agent.settings.memory.agentId }),

  flush: ({ agent }) => flush(agent),
} satisfies Record<string, Action>;
