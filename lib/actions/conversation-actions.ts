import { setTimeout as sleep } from 'node:timers/promises';
import type { AgentHandle } from '../agent/agent-handle';
import { AgentError } from '../common/agent-error';
import { looksLikeTime, parseTime } from '../common/parse-time';
import { distinctFamilyOf, familyOf } from '../deployment/family';
import { twinsOf } from '../deployment/graph-access';
import { EVENT_METHODS, type EventMethod, type MemoryEvent } from '../memory/events/event-types';
import type { EventQuery } from '../memory/events/events';
import type { JobCounts } from '../storage/jobs';
import { type Action, type ActionRequest, conversationOf, COUNT, optionalArguments } from './action-request';
import { addMessages } from './add-messages';

const DEFAULT_EVENTS = 100;
const LONGEST_FLUSH_POLL_MS = 200;

const eventArguments = optionalArguments<{ limit: number | string; before: unknown; method: EventMethod }>({
  limit: COUNT,
  before: {},
  method: { enum: EVENT_METHODS },
});

function beforeOf(before: unknown): EventQuery['before'] {
  if (before === undefined || before === null || before === '') return undefined;
  return looksLikeTime(before) ? { time: parseTime('payload.before', before) } : { id: String(before) };
}

async function listEvents(request: ActionRequest): Promise<MemoryEvent[]> {
  const { limit = DEFAULT_EVENTS, before, method } = eventArguments(request.payload);
  const query = { ...conversationOf(request), before: beforeOf(before), method };
  const newestFirst: MemoryEvent[] = [];
  let cursor: number | undefined;
  do {
    const left = Number(limit) - newestFirst.length;
    const page = await request.agent.client.call('listEvents', { ...query, limit: left, cursor });
    newestFirst.push(...page.events);
    cursor = page.next;
  } while (cursor !== undefined && newestFirst.length < Number(limit));
  return newestFirst.reverse();
}

/** After a deploy the agent's successor runs its jobs. With none they would stay due for ever. */
async function checkJobsCanRun(agent: AgentHandle): Promise<void> {
  await agent.whenAtRest();
  if (twinsOf(agent).length > 0) return;
  throw new AgentError(
    'interrupted',
    'The agent was stopped before its background jobs had ended. They go on when it runs again.',
  );
}

async function flush(agent: AgentHandle): Promise<JobCounts> {
  for (const member of familyOf(agent)) member.retryNow();
  for (let waitMs = 5; ; waitMs = Math.min(waitMs * 2, LONGEST_FLUSH_POLL_MS)) {
    const family = distinctFamilyOf(agent);
    const pausedIds = [...agent.neighbours()].flatMap(({ pause, settings }) => (pause ? settings.memory.agentId : []));
    const counts = await Promise.all(
      family.map(({ client, settings }) => client.call('countJobs', { agentId: settings.memory.agentId, pausedIds })),
    );
    const total = (name: keyof (typeof counts)[number]): number => counts.reduce((sum, count) => sum + count[name], 0);
    if (total('due') === 0) return { pending: total('pending'), failed: total('failed') };
    for (const member of family) member.wake();
    await sleep(waitMs);
    await checkJobsCanRun(agent);
  }
}

export const conversationActions = {
  'events.list': listEvents,

  'messages.add': addMessages,

  'history.clear': (request) => request.agent.client.call('clearHistory', conversationOf(request)),

  'reviews.list': ({ agent }) => agent.client.call('listReviews', { agentId: agent.settings.memory.agentId }),

  flush: ({ agent }) => flush(agent),
} satisfies Record<string, Action>;
