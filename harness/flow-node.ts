/** A node as it stands in a flow file. */
export interface FlowNode {
  id: string;
  type: string;
  z?: string;
  wires?: string[][];
  [property: string]: unknown;
}

/** Credentials by node id. */
export type Credentials = Record<string, Record<string, string>>;
