import { isRecord } from '../../lib/common/json';
import { isWithin, nodeOfType, nodesOfType } from '../canvas/flow-nodes';
import { areDifferentStorages } from '../canvas/storage-identity';

/** An entry of an agent's `memoryShares`. */
export interface Share {
  peerWorkflowId?: string;
  peerCanvasNodeId: string;
  permission: 'read' | 'write';
  allowAnonymous?: boolean;
  documents?: boolean;
}

export type ShareProblem = 'gone' | 'misplaced' | 'self' | 'permission' | 'storage';

/** Undefined when the value is no list of objects. Like the runtime, this takes the list as JSON text too. */
export function parseShares(value: unknown): Share[] | undefined {
  try {
    const entries: unknown = typeof value === 'string' ? JSON.parse(value.trim() || '[]') : (value ?? []);
    return Array.isArray(entries) && entries.every(isRecord) ? (entries as unknown as Share[]) : undefined;
  } catch {
    return undefined;
  }
}

export function sharesOf(owner: Red.Node): Share[] {
  return parseShares(owner.memoryShares) ?? [];
}

export function peerOf(share: Share): Red.Node | undefined {
  return nodeOfType('agent', share.peerCanvasNodeId);
}

/** The flow on which a share expects its peer. */
export function expectedFlow(share: Share, ownerFlow: string | undefined): string | undefined {
  return share.peerWorkflowId || ownerFlow;
}

/** At run time a node in a subflow is also on the tab of each instance. */
function isInPlace(owner: Red.Node, peer: Red.Node, share: Share): boolean {
  const expected = expectedFlow(share, owner.z);
  if (peer.z === expected || (RED.nodes.workspace(expected ?? '') && isWithin(peer.z, expected))) return true;
  return !share.peerWorkflowId && RED.nodes.workspace(peer.z ?? '') !== undefined && isWithin(owner.z, peer.z);
}

export function canWrite(owner: Red.Node, peer: Red.Node): boolean {
  const [ours, theirs] = [owner, peer].map((agent) => nodeOfType('agent-memory', agent.memory));
  return !ours || !theirs || !areDifferentStorages(ours.storage, theirs.storage);
}

export function shareProblem(owner: Red.Node, share: Share): ShareProblem | undefined {
  const peer = peerOf(share);
  if (!peer) return 'gone';
  if (peer.id === owner.id) return 'self';
  if (!isInPlace(owner, peer, share)) return 'misplaced';
  if (!['read', 'write'].includes(share.permission || 'read')) return 'permission';
  return share.permission === 'write' && !canWrite(owner, peer) ? 'storage' : undefined;
}

export function sharesReceivedBy(peer: Red.Node): { owner: Red.Node; share: Share }[] {
  return nodesOfType('agent')
    .filter((owner) => owner.id !== peer.id)
    .flatMap((owner) => sharesOf(owner).map((share) => ({ owner, share })))
    .filter(({ share }) => share.peerCanvasNodeId === peer.id);
}
