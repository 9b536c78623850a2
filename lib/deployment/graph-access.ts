import type { AgentHandle } from '../agent/agent-handle';
import type { Caller } from '../memory/memory-ref';
import { type Grant, namesPeer, resolveShares } from './sharing';

function sameGraph(a: AgentHandle, b: AgentHandle): boolean {
  return a.client === b.client && a.settings.memory.agentId === b.settings.memory.agentId;
}

/** Two nodes with one `agentId` have one graph. */
export function distinctGraphs(owners: AgentHandle[]): AgentHandle[] {
  return owners.filter((owner, index) => owners.findIndex((other) => sameGraph(owner, other)) === index);
}

/** The other agents whose graphs go into this run's prompt, and what to tell about those that do not. */
export function sharedOwners(agent: AgentHandle, caller: Caller): { owners: AgentHandle[]; warnings: string[] } {
  const { grants, withheld } = resolveShares(agent.neighbours(), agent.placement, caller.userId === null);
  const owners = grants
    .map((grant) => grant.owner)
    .filter((owner) => !(agent.settings.graphEnabled && sameGraph(owner, agent)));
  const warnings = withheld.map(
    ({ settings }) =>
      `A share of the graph of "${settings.name}" was skipped, because this run has no user id and that agent is on another tab. Send a user id, or allow runs with no user (allowAnonymous) in the share.`,
  );
  return { owners: distinctGraphs(owners), warnings };
}

/** Whether the agent has a graph of its own, or one is shared with it. */
export function hasAnyGraph(agent: AgentHandle): boolean {
  return agent.settings.graphEnabled || resolveShares(agent.neighbours(), agent.placement, false).grants.length > 0;
}

/** The other agents whose agent-wide documents this run may read. */
export function documentOwners(agent: AgentHandle, caller: Caller): AgentHandle[] {
  const givers = [...agent.neighbours()].map((owner) => ({
    owner,
    placement: owner.placement,
    shares: owner.shares.filter((share) => share.documents),
  }));
  const { grants } = resolveShares(givers, agent.placement, caller.userId === null);
  return distinctGraphs(grants.map((grant) => grant.owner.owner).filter((owner) => !sameGraph(owner, agent)));
}

/** The other agents whose graphs the agent's turns are extracted into. */
export function writableOwners(agent: AgentHandle, anonymous: boolean): AgentHandle[] {
  const writes = ({ owner, permission }: Grant<AgentHandle>): boolean =>
    permission === 'write' && owner.client === agent.client;
  return resolveShares(agent.neighbours(), agent.placement, anonymous)
    .grants.filter(writes)
    .map((grant) => grant.owner);
}

/** Every node that runs this logical agent. */
export function twinsOf(agent: AgentHandle): AgentHandle[] {
  return [...agent.neighbours()].filter((other) => sameGraph(other, agent));
}

/** The ids of the graphs that any node of this logical agent may write to through a share. */
export function writableOwnerIds(agent: AgentHandle, anonymous: boolean): string[] {
  return twinsOf(agent).flatMap((twin) =>
    writableOwners(twin, anonymous).map((owner) => owner.settings.memory.agentId),
  );
}

/** What is wrong with the shares that the agent gives. */
export function shareProblems(owner: AgentHandle): string[] {
  return owner.shares.flatMap((share) => {
    const peers = [...owner.neighbours()].filter((peer) => namesPeer(share, owner.placement, peer.placement));
    if (peers.length === 0) {
      return [
        `The share with "${share.peerCanvasNodeId}" grants nothing: no such agent runs on that flow. Choose the agent again, or remove the share.`,
      ];
    }
    return peers
      .filter((peer) => share.permission === 'write' && peer.client !== owner.client)
      .map(
        (peer) => `The share with "${peer.settings.name}" is read-only: writing needs both agents on the same storage.`,
      );
  });
}
