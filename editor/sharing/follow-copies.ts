import { expectedFlow, peerOf, type Share, sharesOf } from './shares';

interface Source {
  id?: string;
  type?: string;
  z?: string;
}

/** For each imported agent, under its id in the imported text: where that text had it, and what it became. */
type Copies = Map<string, { sourceFlow: string | undefined; node: Red.Node }>;

function followedShare(share: Share, ownerSourceFlow: string | undefined, owner: Red.Node, copies: Copies): Share {
  const copy = copies.get(share.peerCanvasNodeId);
  const peer = copy?.node ?? peerOf(share);
  if (!peer) return share;
  const peerSourceFlow = copy ? copy.sourceFlow : peer.z;
  const wasRight = !peerSourceFlow || peerSourceFlow === expectedFlow(share, ownerSourceFlow);
  const needsFlow = wasRight && peer.z !== expectedFlow(share, owner.z);
  return { ...share, peerCanvasNodeId: peer.id, ...(needsFlow && { peerWorkflowId: peer.z }) };
}

function remapShares(imported: unknown, nodeMap: Record<string, Red.Node>): void {
  const sources = [typeof imported === 'string' ? JSON.parse(imported) : imported].flat() as Source[];
  const copies: Copies = new Map();
  for (const { id = '', type, z } of sources) {
    const node = nodeMap[id];
    if (type === 'agent' && node) copies.set(id, { sourceFlow: z, node });
  }
  for (const { sourceFlow, node } of copies.values()) {
    if (sharesOf(node).length === 0) continue;
    // This is part of the import, so it applies to a flow that arrives locked too.
    const owner = node.__node__ ?? node;
    owner.memoryShares = sharesOf(owner).map((share) => followedShare(share, sourceFlow, owner, copies));
  }
}

/**
 * Points the shares of pasted or imported agents at the copies of their peers. Node-RED remaps no id inside an object,
 * and the result of its import is the only place that pairs old ids with new ones. Returns the function that stops it.
 */
export function followCopies(): () => void {
  const importNodes = RED.nodes.import;
  let isFollowing = true;
  RED.nodes.import = (imported, ...options) => {
    const result = importNodes(imported, ...options);
    if (isFollowing && result) remapShares(imported, result.nodeMap);
    return result;
  };
  // The wrapper stays in place, as another package may have wrapped it in turn.
  return () => {
    isFollowing = false;
  };
}
