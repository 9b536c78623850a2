import type { Route } from '../admin/route';

export const KEY_ROUTES: Route[] = [
  {
    method: 'get',
    path: 'endpoints/:nodeId/keys',
    // Node-RED would show a credential that is no password to everyone who may read the flows.
    permission: 'write',
    async handle({ RED, request: { params } }) {
      let keys: unknown;
      RED.nodes.eachNode(({ id, type }) => {
        if (id !== params.nodeId || type !== 'agent-endpoint') return;
        keys = (RED.nodes.getCredentials(id) as { keys?: unknown } | undefined)?.keys;
      });
      return { keys: keys || '[]' };
    },
  },
];
