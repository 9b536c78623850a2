import type { NodeAPI } from 'node-red';
import { invalidConfig } from './config-reader';
import type { PropertyTable } from './property-table';

type Properties = Record<string, unknown>;

export const ENV_REFERENCE = /^\$\{[^}]+\}$/;

/** A config node's properties as they were deployed, with every `${NAME}` still in place. */
export function deployedNode(RED: NodeAPI, type: string, id: string): Properties | undefined {
  let found: Properties | undefined;
  RED.nodes.eachNode((node) => {
    if (node.id === id && node.type === type) found = { ...node };
  });
  return found;
}

/** Only a `${NAME}` that is deployed in the same place is resolved, or a dialog could send any variable anywhere. */
export function withEnvironment(
  RED: NodeAPI,
  table: PropertyTable,
  id: string,
  draft: Properties,
  deployed: Properties = {},
): Properties {
  const entries = Object.keys(table).map((name) => {
    const value = draft[name];
    if (typeof value !== 'string' || !ENV_REFERENCE.test(value)) return [name, value];
    if (value !== deployed[name]) throw invalidConfig(`Deploy first, so that the variable ${value} can be read.`);
    return [name, RED.util.evaluateNodeProperty(value, 'env', RED.nodes.getNode(id), {})];
  });
  return Object.fromEntries(entries) as Properties;
}

/** A running node has its `${NAME}` resolved already; a disabled one has only what was saved. */
export function storedCredentials(RED: NodeAPI, id: string): Record<string, string | undefined> {
  return (RED.nodes.getNode(id)?.credentials ?? RED.nodes.getCredentials(id) ?? {}) as Record<string, string>;
}
