import { isLocked, nodeLabel } from '../canvas/flow-nodes';
import { translatorFor } from '../canvas/translator';
import { expectedFlow, peerOf, type Share, sharesOf } from './shares';

const t = translatorFor('agent');

/** Keeps a share pointing at its peer when either end moves to another flow, by cut and paste or into a subflow. */
export class MoveFollower {
  /** Deleted agents stay in here, since a cut agent comes back under its id. */
  private readonly lastFlows = new Map<string, string | undefined>();

  follow(agents: Red.Node[]): void {
    for (const owner of agents) this.updateShares(owner);
    for (const agent of agents) this.lastFlows.set(agent.id, agent.z);
  }

  clear(): void {
    this.lastFlows.clear();
  }

  private updateShares(owner: Red.Node): void {
    const shares = sharesOf(owner);
    const followed = shares.map((share) => this.followed(owner, share));
    if (followed.every((share, index) => share === shares[index])) return;
    if (isLocked(owner)) RED.notify($('<p>').text(t('share.locked', { owner: nodeLabel(owner) })), 'warning');
    else owner.memoryShares = followed;
  }

  /** A share that was misplaced before the move granted nothing, and a move must not turn it into a grant. */
  private followed(owner: Red.Node, share: Share): Share {
    const peer = peerOf(share);
    if (!peer || peer.z === expectedFlow(share, owner.z)) return share;
    const wasRight = this.lastFlows.get(peer.id) === expectedFlow(share, this.lastFlows.get(owner.id) ?? owner.z);
    return wasRight ? { ...share, peerWorkflowId: peer.z } : share;
  }
}
