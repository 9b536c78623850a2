/** A node as it was last deployed: its saved properties alone. */
export type DeployedNode = Pick<Red.Node, 'id' | 'type' | 'z'> & Record<string, unknown>;

export function deployedNodes(): DeployedNode[] {
  return RED.nodes.originalFlow() ?? [];
}

export function deployedNode(id: unknown): DeployedNode | undefined {
  return deployedNodes().find((node) => node.id === id);
}

/** Node-RED's own mark, `changed`, is wrong after an undo of what was deployed. */
export function awaitsDeploy(node: Red.Node): boolean {
  const deployed = deployedNode(node.id);
  const [now, then] = [node, deployed].map((each) => each && JSON.stringify(node._def.upgrade(each as Red.Node)));
  return RED.nodes.dirty() && (node.changed === true || now !== then);
}
