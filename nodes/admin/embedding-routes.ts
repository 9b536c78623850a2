import { agentOf, type Route } from './route';

export const EMBEDDING_ROUTES: Route[] = [
  {
    method: 'get',
    path: 'agents/:nodeId/embedding',
    permission: 'view',
    handle: async ({ request }) => agentOf(request).embedding,
  },
];
