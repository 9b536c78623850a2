import type { Request } from 'express';
import { type ActionName, runAction } from '../../lib/actions/run-action';
import { conversationWith } from '../../lib/agent/agent-handle';
import { validator } from '../../lib/common/validator';
import { namedCaller, pageQueryOf } from './browse-query';
import { agentOf, type Route, RouteError } from './route';

const readBody = validator<{ sessionId?: unknown; userId?: unknown; key: string | number }>({
  type: 'object',
  required: ['key'],
  properties: { key: { type: ['string', 'number'] } },
});

const readHidden = validator<{ hidden?: string }>({
  type: 'object',
  properties: { hidden: { enum: ['true', 'false'] } },
});

/** The body names the owner, and is the action's payload too. */
function act(name: ActionName, request: Request): Promise<unknown> {
  const agent = agentOf(request);
  const payload = readBody(request.body, 'body');
  const caller = namedCaller(payload);
  return runAction(name, { agent, payload, caller: () => caller, givenIds: () => caller });
}

export const FACT_ROUTES: Route[] = [
  {
    method: 'get',
    path: 'agents/:nodeId/fact-owners',
    permission: 'view',
    handle({ request }) {
      const { client, settings } = agentOf(request);
      return client.call('browseFactOwners', { memory: settings.memory, ...pageQueryOf(request) });
    },
  },
  {
    method: 'get',
    path: 'agents/:nodeId/facts',
    permission: 'view',
    handle({ request }) {
      const agent = agentOf(request);
      const hidden = readHidden(request.query, 'query').hidden === 'true';
      const conversation = conversationWith(agent, namedCaller(request.query));
      return agent.client.call('browseFacts', { ...conversation, hidden, ...pageQueryOf(request) });
    },
  },
  {
    method: 'post',
    path: 'agents/:nodeId/facts',
    permission: 'write',
    async handle({ request }) {
      if ((await act('facts.get', request)) === null) return act('facts.set', request);
      throw new RouteError(409, 'exists', 'A fact with this key exists already. Edit that one, or choose another key.');
    },
  },
  {
    method: 'put',
    path: 'agents/:nodeId/facts',
    permission: 'write',
    handle: ({ request }) => act('facts.set', request),
  },
  {
    method: 'delete',
    path: 'agents/:nodeId/facts',
    permission: 'write',
    handle: async ({ request }) => ({ deleted: await act('facts.delete', request) }),
  },
];
