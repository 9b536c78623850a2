import type { NodeAPI } from 'node-red';

/** What a person calls a node of the flows, running or not; its id if it has no name. */
export function nodeNameOf(RED: NodeAPI, id: string): string {
  let name = '';
  // Inside a subflow, the id starts with that of the instance.
  RED.nodes.eachNode((node) => {
    if (node.id === id || (!name && id.endsWith(`-${node.id}`))) name = node.name ?? '';
  });
  return name || id;
}
