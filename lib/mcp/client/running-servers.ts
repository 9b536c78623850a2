import type { Placement } from '../../deployment/sharing';
import type { McpServer } from './mcp-server';

/** By node id. A partial deploy replaces any of them, so nobody keeps what they find here. */
export const runningServers = new Map<string, McpServer>();

export function findServer({ instanceIds }: Placement, id: string): McpServer | undefined {
  const copy = instanceIds.map((instance) => `${instance}-${id}`).find((inSubflow) => runningServers.has(inSubflow));
  return runningServers.get(copy ?? id);
}
