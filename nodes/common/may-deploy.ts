import type { RouteCall } from '../admin/route';

/** Whether the caller has Node-RED's own permission to deploy. If not, Node-RED has answered the request. */
export function mayDeploy({ RED, request, response }: RouteCall): Promise<boolean> {
  return new Promise((resolve) => {
    response.once('close', () => resolve(false));
    void RED.auth.needsPermission('flows.write')(request, response, (error?: unknown) => resolve(!error));
  });
}
