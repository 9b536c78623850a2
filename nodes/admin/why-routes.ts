import { conversationWith } from '../../lib/agent/agent-handle';
import { parseId } from '../../lib/common/ids';
import { validator } from '../../lib/common/validator';
import { distinctGraphs, twinsOf } from '../../lib/deployment/graph-access';
import type { GivenView } from '../../lib/memory/supplied/given-types';
import { agentOf, type Route, type RouteCall, RouteError } from './route';

const readQuery = validator<{ step?: string }>({
  type: 'object',
  properties: { step: { type: 'string', pattern: '^\\d{1,6}$' } },
});

async function given({ request }: RouteCall): Promise<GivenView> {
  const agent = agentOf(request);
  const runId = parseId('The run id', request.params.runId) ?? '';
  const { step } = readQuery(request.query, 'query');
  const { memory } = agent.settings;
  const found = await agent.client.call('findModelCall', { memory, runId, step: step ? Number(step) : undefined });
  if (!found) throw new RouteError(404, 'not-found', 'No call to the model is stored for this turn.');

  const { caller, ...call } = found;
  const sections = await agent.client.call('readGiven', { ...conversationWith(agent, caller), ...call, isOwn: true });
  // Any agent that has shares may have shared with this one at the time.
  const twins = twinsOf(agent);
  const sharing = [...agent.neighbours()].filter((other) => other.shares.length > 0 && !twins.includes(other));
  for (const other of distinctGraphs(sharing)) {
    const shared = await other.client.call('readGiven', { ...conversationWith(other, caller), ...call, isOwn: false });
    const owner = { nodeId: other.placement.nodeId, name: other.settings.name };
    sections.push(...shared.map((section) => ({ ...section, owner })));
  }
  return { historyMessages: call.supplied.historyMessages, sections };
}

export const WHY_ROUTES: Route[] = [
  { method: 'get', path: 'agents/:nodeId/given/:runId', permission: 'view', handle: given },
];
