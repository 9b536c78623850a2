import { allFlows, flowLabel, nodeLabel, nodesOfType } from '../../canvas/flow-nodes';
import type { RunningAgent } from '../tab-props';
import type { DeployedAgents } from './use-deployed-agents';

/** An agent on the canvas, or one instance of it if it is in a subflow. */
export interface AgentChoice {
  id: string;
  node: Red.Node;
  label: string;
  flowId: string;
  instanceIds: string[];
  running?: RunningAgent;
  /** Why it was deployed but cannot run. */
  problem?: string;
}

/** At run time, a nested instance has its parent's id in front of its own. */
function instanceLabel(id: string, parentId: string | undefined): string {
  const instance = RED.nodes.node(parentId ? id.slice(parentId.length + 1) : id);
  if (!instance) return id;
  return instance.name || `${flowLabel(instance.type.replace('subflow:', ''))} ${instance.id.slice(0, 6)}`;
}

function choicesFor(node: Red.Node, { agents, misconfigured }: DeployedAgents): AgentChoice[] {
  const placed = [...agents, ...misconfigured].filter(({ canvasId }) => canvasId === node.id);
  const onCanvas = { id: node.id, node, label: nodeLabel(node), flowId: node.z ?? '', instanceIds: [] };
  if (placed.length === 0) return [onCanvas];
  return placed.map((agent) => {
    const { nodeId, tabId, instanceIds } = agent;
    const path = instanceIds.map((id, depth) => instanceLabel(id, instanceIds[depth + 1])).reverse();
    return {
      ...onCanvas,
      id: nodeId,
      instanceIds,
      ...(path.length > 0 && { label: [...path, onCanvas.label].join(' › '), flowId: tabId }),
      ...('message' in agent ? { problem: agent.message } : { running: agent }),
    };
  });
}

/** In the order of the flows. */
export function agentChoices(deployed: DeployedAgents = { agents: [], misconfigured: [] }): AgentChoice[] {
  const order = allFlows().map((flow) => flow.id);
  return nodesOfType('agent')
    .flatMap((node) => choicesFor(node, deployed))
    .sort((a, b) => order.indexOf(a.flowId) - order.indexOf(b.flowId));
}

/** The choices that an id stands for: a running agent's, a node's on the canvas, or a subflow instance's. */
export function choicesNamed(choices: AgentChoice[], id: string | undefined): AgentChoice[] {
  const isInside = ({ instanceIds }: AgentChoice): boolean =>
    instanceIds.some((instance) => instance === id || instance.endsWith(`-${id}`));
  return choices.filter((choice) => choice.id === id || choice.node.id === id || isInside(choice));
}
