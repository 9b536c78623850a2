import { nodeOfType } from './flow-nodes';

/** Validates a node again, and the nodes whose validity follows from it. */
function revalidate(node: Red.Node): void {
  node.dirty = true;
  RED.editor.validateNode(node);
  node.users?.forEach(revalidate);
}

/** A config node keeps a list of the nodes that use it. */
function moveUser(node: Red.Node, property: string, from: unknown, to: unknown): void {
  const type = node._def.defaults[property]?.type;
  if (!type) return;
  const [before, after] = [nodeOfType(type, from), nodeOfType(type, to)];
  if (before?.users) before.users = before.users.filter((user) => user.id !== node.id);
  after?.users?.push(node);
  for (const config of [before, after]) if (config) RED.events.emit('nodes:change', config);
}

/** Changes a node as its dialog would: one step of the editor's undo, live after Deploy. Throws on a locked flow. */
export function editNode(node: Red.Node, values: Record<string, unknown>): void {
  const edited = Object.keys(values).filter((key) => JSON.stringify(values[key]) !== JSON.stringify(node[key]));
  if (edited.length === 0) return;
  const changes = Object.fromEntries(edited.map((key) => [key, node[key]]));
  const step = { t: 'edit', node, changes, changed: node.changed, dirty: RED.nodes.dirty() };
  for (const key of edited) {
    node[key] = values[key];
    moveUser(node, key, changes[key], values[key]);
  }
  node.changed = true;
  RED.history.push(step);
  RED.nodes.dirty(true);
  revalidate(node);
  RED.events.emit('nodes:change', node);
  RED.view.redraw();
}
