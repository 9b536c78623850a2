import { nodeOfType, nodesOfType } from '../canvas/flow-nodes';
import { areDifferentStorages } from '../canvas/storage-identity';

/** An entry of an agent's `memoryShares`. */
export interface Share {
  peerWorkflowId?: string;
  peerCanvasNodeId: string;
  permission: 'read' | 'write';
  allowAnonymous?: boolean;
}

export type ShareProblem = 'gone' | 'misplaced' | 'self' | 'permission' | 'storage';

export function sharesOf(owner: Red.Node): Share[] {
  const entries: unknown[] = Array.isArray(owner.memoryShares) ? owner.memoryShares : [];
  return entries.filter((entry): entry is Share => typeof entry === 'object' && entry !== null);
}

export function peerOf(share: Share): Red.Node | undefined {
  return nodeOfType('agent', share.peerCanvasNodeId);
}

/** The flow on which a share expects its peer. */
export function expectedFlow(share: Share, ownerFlow: string | undefined): string | undefined {
  return share.peerWorkflowId || ownerFlow;
}

export function canWrite(owner: Red.Node, peer: Red.Node): boolean {
  const [ours, theirs] = [owner, peer].map((agent) => nodeOfType('agent-memory', agent.memory));
  return !ours || !theirs || !areDifferentStorages(ours.storage, theirs.storage);
}

export function shareProblem(owner: Red.Node, share: Share): ShareProblem | undefined {
  const peer = peerOf(share);
  if (!peer) return 'gone';
  if (peer.id === owner.id) return 'self';
  if (peer.z !== expectedFlow(share, owner.z)) return 'misplaced';
  if (!['read', 'write', undefined].includes(share.permission)) return 'permission';
  return share.permission === 'write' && !canWrite(owner, peer) ? 'storage' : undefined;
}

export function sharesReceivedBy(peer: Red.Node): { owner: Red.Node; share: Share }[] {
  return nodesOfType('agent')
    .filter((owner) => owner.id !== peer.id)
    .flatMap((owner) => sharesOf(owner).map((share) => ({ owner, share })))
    .filter(({ share }) => share.peerCanvasNodeId === peer.id);
}
