import { textOf } from '../../canvas/flow-nodes';

/** A property as the runtime will read it, however little a hand-written flow says. */
export function savedValue(node: Red.Node, property: string): unknown {
  const { defaults } = node._def;
  const value = node[property];
  const fallback = defaults[property]?.value;
  if (property === 'sessionIdType' && !value) return ['', 'auto'].includes(textOf(node.sessionId)) ? fallback : 'str';
  if (value === '' && (typeof fallback === 'boolean' || property.endsWith('Type'))) return fallback;
  // The default of a typed property belongs to its default type: "userId" is no sensible fixed id.
  const type = defaults[`${property}Type`];
  return value ?? (type && savedValue(node, `${property}Type`) !== type.value ? '' : fallback);
}
