import type { Agent } from '../../lib/agent/agent';
import type { Placement } from '../../lib/deployment/sharing';
import { graphScopeOf } from '../../lib/memory/audience';
import { deployment, misconfiguredAgents } from '../deployment';
import type { Route } from './route';

function placeOf({ nodeId, canvasId, tabId, instanceIds }: Placement): object {
  return { nodeId, canvasId, tabId, instanceIds };
}

function describe({ placement, settings }: Agent): object {
  const { name, memory, graphEnabled, graphScope } = settings;
  return {
    ...placeOf(placement),
    agentId: memory.agentId,
    name,
    scope: memory.scope,
    graphEnabled,
    graphScope: graphScopeOf({ scope: memory.scope, graphScope }),
  };
}

export const AGENT_ROUTES: Route[] = [
  {
    method: 'get',
    path: 'agents',
    permission: 'view',
    handle: async () => ({
      agents: [...deployment.agents.values()].map(describe),
      misconfigured: [...misconfiguredAgents.values()].map(({ placement, message }) => ({
        ...placeOf(placement),
        message,
      })),
    }),
  },
];
