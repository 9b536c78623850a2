import type { Route } from '../admin/route';
import { mayDeploy } from '../common/may-deploy';

export const KEY_ROUTES: Route[] = [
  {
    method: 'post',
    path: 'endpoints/:nodeId/keys',
    // Node-RED would show a credential that is no password to everyone who may read the flows.
    permission: 'write',
    async handle(call) {
      if (!(await mayDeploy(call))) return undefined;
      const { RED, request } = call;
      let keys: unknown;
      RED.nodes.eachNode(({ id, type }) => {
        if (id !== request.params.nodeId || type !== 'agent-endpoint') return;
        keys = (RED.nodes.getCredentials(id) as { keys?: unknown } | undefined)?.keys;
      });
      return { keys: keys || '[]' };
    },
  },
];
