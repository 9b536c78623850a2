import type { Node } from 'node-red';
import type { Placement } from '../../lib/deployment/sharing';

/** Node-RED's own object for a running tab or subflow instance. No public API tells where a node runs. */
interface RunningFlow {
  id: string;
  parent: RunningFlow;
  subflowDef?: { id: string };
  subflowInstance?: { id: string };
}

export function placementOf(node: Node): Placement {
  const { _flow: own, _alias: alias } = node as unknown as { _flow: RunningFlow; _alias?: string };
  const instanceIds: string[] = [];
  let flow = own;
  for (; flow.subflowInstance; flow = flow.parent) instanceIds.push(flow.subflowInstance.id);
  return {
    nodeId: node.id,
    canvasId: alias ?? node.id,
    canvasFlowId: own.subflowDef?.id ?? flow.id,
    tabId: flow.id,
    instanceIds,
  };
}
