import type { Request } from 'express';
import { conversationWith } from '../../lib/agent/agent-handle';
import { parseReviewAnswer } from '../../lib/agent/reviews/review-answer';
import { parseId } from '../../lib/common/ids';
import { numericCursor, pageOf } from '../../lib/memory/browse/paging';
import { namedCaller, pageQueryOf } from './browse-query';
import { agentOf, type Route } from './route';

/** Node-RED sets `user` only under `adminAuth`. */
function reviewerOf(request: Request): string {
  return (request as { user?: { username?: string } }).user?.username ?? 'editor';
}

export const SESSION_ROUTES: Route[] = [
  {
    method: 'get',
    path: 'agents/:nodeId/sessions',
    permission: 'view',
    handle({ request }) {
      const { client, settings } = agentOf(request);
      return client.call('browseSessions', { memory: settings.memory, ...pageQueryOf(request) });
    },
  },
  {
    method: 'get',
    path: 'agents/:nodeId/groups',
    permission: 'view',
    handle({ request }) {
      const { client, settings } = agentOf(request);
      return client.call('browseGroups', { memory: settings.memory, ...pageQueryOf(request) });
    },
  },
  {
    method: 'get',
    path: 'agents/:nodeId/members',
    permission: 'view',
    handle({ request }) {
      const { client, settings } = agentOf(request);
      const { sessionId } = namedCaller(request.query);
      return client.call('browseMembers', { memory: settings.memory, sessionId, ...pageQueryOf(request) });
    },
  },
  {
    method: 'get',
    path: 'agents/:nodeId/turns',
    permission: 'view',
    handle({ request }) {
      const agent = agentOf(request);
      const conversation = conversationWith(agent, namedCaller(request.query));
      const runId = parseId('The run id', request.query.runId) ?? undefined;
      return agent.client.call('browseTurns', { ...conversation, runId, ...pageQueryOf(request) });
    },
  },
  {
    method: 'get',
    path: 'agents/:nodeId/traces/:runId',
    permission: 'view',
    handle({ request }) {
      const { client, settings } = agentOf(request);
      const runId = parseId('The run id', request.params.runId) ?? '';
      return client.call('browseTrace', { memory: settings.memory, runId, ...pageQueryOf(request) });
    },
  },
  {
    method: 'get',
    path: 'agents/:nodeId/reviews',
    permission: 'view',
    async handle({ request }) {
      const { client, settings } = agentOf(request);
      const query = pageQueryOf(request);
      const start = numericCursor(query) ?? 0;
      const reviews = await client.call('listReviews', { agentId: settings.memory.agentId });
      return pageOf(reviews.slice(start), query, () => start + query.limit);
    },
  },
  {
    method: 'post',
    path: 'agents/:nodeId/reviews/:id',
    permission: 'write',
    handle({ request }) {
      const answer: unknown = { ...request.body, id: request.params.id, by: reviewerOf(request) };
      return agentOf(request).reviews.answerAndLeave(parseReviewAnswer(answer, 'body'));
    },
  },
];
