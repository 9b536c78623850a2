import { type DeployedNode, deployedNodes } from './deployed-flows';
import { editNode } from './edit-node';
import { isLocked, nodeLabel, nodesOfType, textOf } from './flow-nodes';
import { translatorFor } from './translator';

const t = translatorFor('agent');

type InstancesOf = (flowId: string | undefined) => DeployedNode[];

/** At run time, a node in a subflow has the id of each instance in front of its own. */
function runtimeIds({ id, z }: DeployedNode, instancesOf: InstancesOf): string[] {
  const instances = instancesOf(z);
  if (instances.length === 0) return [id];
  return instances.flatMap((instance) => runtimeIds(instance, instancesOf)).map((outer) => `${outer}-${id}`);
}

/** The id that the agent's memory is stored under, if the next deploy would give it another. */
function idLeftBehind(agent: Red.Node): string | undefined {
  const deployed = deployedNodes().find(({ id }) => id === agent.id);
  if (!deployed || [agent, deployed].some(({ agentId }) => textOf(agentId).trim() !== '')) return undefined;
  const before = runtimeIds(deployed, (z) => deployedNodes().filter(({ type }) => type === `subflow:${z}`));
  const now = runtimeIds(agent, (z) => nodesOfType(`subflow:${z}`));
  return before.length === 1 && !now.includes(before[0]!) ? before[0] : undefined;
}

function offerToKeep(agent: Red.Node, agentId: string): Red.Notification {
  function keep(): void {
    notice.close();
    const current = RED.nodes.node(agent.id);
    if (current && !isLocked(current)) editNode(current, { agentId });
  }
  const notice = RED.notify($('<p>').text(t('moved.text', { name: nodeLabel(agent) })), {
    type: 'warning',
    fixed: true,
    buttons: [
      { text: t('moved.startEmpty'), click: () => notice.close() },
      { text: t('moved.keep'), class: 'primary', click: keep },
    ],
  });
  return notice;
}

/** A move into or out of a subflow changes the id that an agent's memory belongs to. This says so, and offers to keep it. */
export class MemoryKeeper {
  private readonly notices = new Map<string, Red.Notification>();

  follow(agents: Red.Node[]): void {
    const moved = new Set<string>();
    for (const agent of agents) {
      const agentId = idLeftBehind(agent);
      if (agentId === undefined) continue;
      moved.add(agent.id);
      if (!this.notices.has(agent.id)) this.notices.set(agent.id, offerToKeep(agent, agentId));
    }
    for (const [id, notice] of this.notices) {
      if (moved.has(id)) continue;
      notice.close();
      this.notices.delete(id);
    }
  }
}
