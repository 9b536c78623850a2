import type { Request } from 'express';
import { type ActionName, runAction } from '../../lib/actions/run-action';
import { conversationWith } from '../../lib/agent/agent-handle';
import { cutWithMarker } from '../../lib/common/text';
import { validator } from '../../lib/common/validator';
import { type FactFields, mergeFactEdit } from '../../lib/memory/browse/merge-fact-edit';
import type { Fact } from '../../lib/memory/facts/fact-rules';
import { namedCaller, pageQueryOf } from './browse-query';
import { agentOf, type Route, RouteError } from './route';

const QUOTED_CHARS = 200;

const readBody = validator<
  FactFields & { sessionId?: unknown; userId?: unknown; key: string | number; was?: FactFields }
>({
  type: 'object',
  required: ['key'],
  properties: { key: { type: ['string', 'number'] }, was: { type: 'object' } },
});

const readHidden = validator<{ hidden?: string }>({
  type: 'object',
  properties: { hidden: { enum: ['true', 'false'] } },
});

/** The body names the owner, and is the action's payload too. */
function act(name: ActionName, request: Request, changes?: FactFields): Promise<unknown> {
  const agent = agentOf(request);
  const payload = { ...readBody(request.body, 'body'), ...changes };
  const caller = namedCaller(payload);
  return runAction(name, { agent, payload, caller: () => caller, givenIds: () => caller });
}

/** With `was`, the fact as the editor read it, nothing that was written since is lost unseen. */
async function saveEdit(request: Request): Promise<unknown> {
  const { was, ...edit } = readBody(request.body, 'body');
  if (!was) return act('facts.set', request);
  const stored = (await act('facts.get', request)) as Fact | null;
  const merged = stored && mergeFactEdit(was, edit, stored);
  if (merged) return act('facts.set', request, merged);
  const change = stored ? `changed to ${cutWithMarker(JSON.stringify(stored.value), QUOTED_CHARS)}` : 'deleted';
  throw new RouteError(409, 'changed', `While you edited it, this fact was ${change}. Save again to store yours.`);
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
    handle: ({ request }) => saveEdit(request),
  },
  {
    method: 'delete',
    path: 'agents/:nodeId/facts',
    permission: 'write',
    handle: async ({ request }) => ({ deleted: await act('facts.delete', request) }),
  },
];
