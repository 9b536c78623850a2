import type { ExtractionJob } from '../jobs/learning/extract';
import { cutTurn } from '../jobs/learning/extraction-request';
import { AGENT_WIDE, type Grant, layerFor, namesPeer, resolveShares } from './sharing';
import type { ExtractionTurn, GraphRef } from '../graph/model/types';
import type { Caller } from '../memory/memory-ref';
import type { NewJob } from '../storage/jobs';
import { keyOf } from '../storage/key-of';
import type { AgentHandle } from '../agent/agent-handle';

function sameGraph(a: AgentHandle, b: AgentHandle): boolean {
  return a.client === b.client && a.settings.memory.agentId === b.settings.memory.agentId;
}

/** Two nodes with one `agentId` have one graph. */
function distinctGraphs(owners: AgentHandle[]): AgentHandle[] {
  return owners.filter((owner, index) => owners.findIndex((other) => sameGraph(owner, other)) === index);
}

export function readableGraph({ settings }: AgentHandle, caller: Caller): GraphRef {
  const layer = layerFor(settings.graphScope, settings.memory.scope, caller) ?? AGENT_WIDE;
  return { agentId: settings.memory.agentId, layer };
}

/** The other agents whose graphs go into this run's prompt, and what to tell about those that do not. */
export function sharedOwners(agent: AgentHandle, caller: Caller): { owners: AgentHandle[]; warnings: string[] } {
  const { grants, withheld } = resolveShares(agent.neighbours(), agent.placement, caller.userId === null);
  const owners = grants
    .map((grant) => grant.owner)
    .filter((owner) => !(agent.settings.graphEnabled && sameGraph(owner, agent)));
  const warnings = withheld.map(
    ({ settings }) =>
      `A share of the graph of "${settings.name}" was skipped, because this run has no user id and that agent is on another tab. Send msg.userId, or allow runs with no user (allowAnonymous) in the share.`,
  );
  return { owners: distinctGraphs(owners), warnings };
}

/** The other agents whose graphs the agent's turns are extracted into. */
function writableOwners(agent: AgentHandle, anonymous: boolean): AgentHandle[] {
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

export function extractionJobs(
  agent: AgentHandle,
  caller: Caller,
  runId: string,
  turn: ExtractionTurn,
): NewJob<ExtractionJob>[] {
  const { memory, learn, graphEnabled } = agent.settings;
  if (!learn) return [];
  const owners = distinctGraphs([...(graphEnabled ? [agent] : []), ...writableOwners(agent, caller.userId === null)]);
  return owners.flatMap(({ settings: owner }) => {
    const layer = layerFor(owner.graphScope, owner.memory.scope, caller);
    if (!layer) return [];
    const { agentId: ownerId, redactSecrets } = owner.memory;
    const graph = { agentId: ownerId, layer };
    const payload = { memory, graph, turn: cutTurn(turn), exclusiveRelations: owner.exclusiveRelations, redactSecrets };
    const queue = keyOf('graph', ownerId, layer.userId, layer.sessionId);
    return [{ kind: 'extraction' as const, queue, agentId: memory.agentId, ownerId, ...caller, runId, payload }];
  });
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
