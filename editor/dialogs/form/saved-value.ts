/** A property as the runtime will read it, however little a hand-written flow says. */
export function savedValue(node: Red.Node, property: string): unknown {
  return node._def.upgrade(node)[property] ?? node[property];
}
