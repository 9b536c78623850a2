declare namespace Red {
  /** A node as the editor holds it. Its own properties are whatever the flow file says, so they are `unknown`. */
  interface Node {
    id: string;
    type: string;
    /** The tab or subflow; a global config node has none. */
    z?: string;
    name?: string;
    /** Disabled. */
    d?: boolean;
    changed?: boolean;
    dirty?: boolean;
    valid?: boolean;
    outputs?: number;
    /** Of a config node: the nodes that refer to it. */
    users?: Node[];
    validationErrors?: string[];
    /** Present once a dialog has loaded or changed them. A password is here only until it is deployed. */
    credentials?: Record<string, unknown>;
    _: Translate;
    _def: NodeDefinition;
    /** The node behind the proxy that refuses edits on a locked flow. */
    __node__?: Node;
    [property: string]: unknown;
  }

  /** A tab, which has a `label`, or a subflow, which has a `name`. */
  interface Flow {
    id: string;
    type: 'tab' | 'subflow';
    label?: string;
    name?: string;
    disabled?: boolean;
    locked?: boolean;
  }

  interface Link {
    source: Node;
    sourcePort: number;
    target: Node;
  }

  /** True, or the message that says what is wrong. */
  type Validator = (this: Node, value: unknown, options: { label?: string }) => boolean | string;

  interface Property {
    value: unknown;
    type?: string;
    required?: boolean;
    label?: string;
    validate?: Validator;
  }

  interface NodeDefinition {
    category: string;
    defaults: Record<string, Property>;
    /** Our own addition: the node's properties in today's form, with their defaults. */
    upgrade(node: Node): Record<string, unknown>;
    credentials?: Record<string, { type: 'text' | 'password' }>;
    color?: string;
    icon?: string;
    align?: 'left' | 'right';
    inputs?: 0 | 1;
    outputs?: number;
    paletteLabel?: string | ((this: { _: Translate }) => string);
    label(this: Node): string;
    labelStyle?(this: Node): string;
    inputLabels?(this: Node): string;
    outputLabels?(this: Node, index: number): string;
    onadd?(this: Node): void;
    onpaletteadd?(): void;
    onpaletteremove?(): void;
    oneditprepare?(this: Node): void;
    /** `history` joins the dialog's step of undo. */
    oneditsave?(this: Node): void | { history: HistoryEvent[] };
    oneditcancel?(this: Node): void;
    oneditdelete?(this: Node): void;
    oneditresize?(this: Node, size: { width: number; height: number }): void;
  }

  interface Nodes {
    registerType(type: string, definition: NodeDefinition): void;
    /** `nodeMap` has each new node under the id that it was imported with. */
    import(nodes: unknown, ...options: unknown[]): { nodeMap: Record<string, Node> } | undefined;
    add(node: Node): Node;
    id(): string;
    getType(type: string): NodeDefinition | undefined;
    /** The flows as they were loaded or last deployed. */
    originalFlow(): Node[] | null | undefined;
    /** A flow node or a config node. */
    node(id: string): Node | null | undefined;
    workspace(id: string): Flow | undefined;
    subflow(id: string): Flow | undefined;
    filterNodes(filter: { type?: string; z?: string }): Node[];
    eachNode(visit: (node: Node) => void): void;
    eachConfig(visit: (node: Node) => void): void;
    eachWorkspace(visit: (flow: Flow) => void): void;
    eachSubflow(visit: (flow: Flow) => void): void;
    /** Port type 0 is the outputs, 1 the input. */
    getNodeLinks(id: string, portType: 0 | 1): Link[];
    /** Whether there are changes to deploy. */
    dirty(): boolean;
    dirty(dirty: boolean): void;
  }
}
