export interface Share {
  /** A tab or a subflow. Blank is the owner's tab. */
  peerWorkflowId: string;
  peerCanvasNodeId: string;
  permission: 'read' | 'write';
  allowAnonymous: boolean;
  /** The share covers the owner's agent-wide documents too. */
  documents?: boolean;
}

/** Where a node runs. */
export interface Placement {
  nodeId: string;
  /** The node on the canvas: inside a subflow it differs from `nodeId`, and stands for every instance. */
  canvasId: string;
  /** The tab or subflow whose canvas holds the node. */
  canvasFlowId: string;
  tabId: string;
  /** The subflow instances around the node, the innermost first. */
  instanceIds: string[];
}

export interface SharingAgent {
  placement: Placement;
  shares: Share[];
}

export interface Grant<Owner> {
  owner: Owner;
  permission: Share['permission'];
}

export function namesPeer(share: Share, owner: Placement, peer: Placement): boolean {
  const id = share.peerCanvasNodeId;
  if (id !== peer.nodeId && id !== peer.canvasId) return false;
  // Inside one subflow, each instance shares with itself.
  if (id === peer.canvasId && owner.canvasFlowId === peer.canvasFlowId && peer.instanceIds.length > 0) {
    const inItsFlow = ['', peer.canvasFlowId, peer.tabId].includes(share.peerWorkflowId);
    return inItsFlow && owner.instanceIds[0] === peer.instanceIds[0];
  }
  const flowId = share.peerWorkflowId || owner.tabId;
  return flowId === peer.tabId || flowId === peer.canvasFlowId;
}

/** The graphs that `peer` may use in one run, and those withheld only because the run has no user. */
export function resolveShares<Owner extends SharingAgent>(
  owners: Iterable<Owner>,
  peer: Placement,
  anonymous: boolean,
): { grants: Grant<Owner>[]; withheld: Owner[] } {
  const grants: Grant<Owner>[] = [];
  const withheld: Owner[] = [];
  for (const owner of owners) {
    if (owner.placement.nodeId === peer.nodeId) continue;
    const named = owner.shares.filter((share) => namesPeer(share, owner.placement, peer));
    const usable = named.filter((share) => !anonymous || share.allowAnonymous || owner.placement.tabId === peer.tabId);
    const writes = (shares: Share[]): boolean => shares.some((share) => share.permission === 'write');
    if (usable.length > 0) grants.push({ owner, permission: writes(usable) ? 'write' : 'read' });
    if (named.length > 0 && (usable.length === 0 || writes(named) !== writes(usable))) withheld.push(owner);
  }
  return { grants, withheld };
}
