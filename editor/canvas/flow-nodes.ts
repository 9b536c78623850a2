/** Reading the editor's nodes, whose properties may be missing or mistyped in a hand-written flow. */

export function textOf(value: unknown): string {
  if (value === undefined || value === null) return '';
  return typeof value === 'object' ? JSON.stringify(value) : String(value);
}

export function isOn(value: unknown): boolean {
  return textOf(value).trim().toLowerCase() === 'true';
}

/** `${NAME}`, which only the runtime can resolve. */
export function isEnvReference(value: unknown): boolean {
  return typeof value === 'string' && /^\$(\{[^}]+\}|\([^)]+\))$/.test(value);
}

export function idsOf(value: unknown): string[] {
  return [value].flat().filter((id): id is string => typeof id === 'string' && id !== '');
}

export function nodeOfType(type: string, id: unknown): Red.Node | undefined {
  const node = typeof id === 'string' ? RED.nodes.node(id) : undefined;
  return node?.type === type ? node : undefined;
}

export function nodesOfType(type: string): Red.Node[] {
  const nodes = [...RED.nodes.filterNodes({ type })];
  RED.nodes.eachConfig((config) => {
    if (config.type === type) nodes.push(config);
  });
  return nodes;
}

export function flowOf(id: string | undefined): Red.Flow | undefined {
  return id ? (RED.nodes.workspace(id) ?? RED.nodes.subflow(id)) : undefined;
}

/** Whether `flowId` is `outerId`, or a subflow with an instance inside it at any depth. */
export function isWithin(flowId: string | undefined, outerId: string | undefined): boolean {
  if (flowId === outerId) return true;
  return RED.nodes.filterNodes({ type: `subflow:${flowId}` }).some((instance) => isWithin(instance.z, outerId));
}

/** Tabs in their order, then subflows. */
export function allFlows(): Red.Flow[] {
  const flows: Red.Flow[] = [];
  RED.nodes.eachWorkspace((flow) => void flows.push(flow));
  RED.nodes.eachSubflow((flow) => void flows.push(flow));
  return flows;
}

export function flowLabel(id: string | undefined): string {
  const flow = flowOf(id);
  return flow?.label || flow?.name || id || '';
}

export function nodeLabel(node: Red.Node): string {
  return node.name || `${node.type} ${node.id.slice(0, 6)}`;
}

export function isLocked(node: Red.Node): boolean {
  return flowOf(node.z)?.locked === true;
}
