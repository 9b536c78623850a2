// Builds test flows that are driven over HTTP:
//
//   const flows = flow(
//     model(server.url), memory({ scope: 'user' }),
//     agent('agent', { tools: ['lamp'] }), exposed('/chat', 'agent'),
//     action('action'), exposed('/memory', 'action'),
//     tool('lamp', { approval: true }, 'msg.payload = "on"; return msg;'),
//   );
//   const { status, body } = await nodeRed.post('/chat', { payload: 'Hello', userId: 'ada' });
import type { FlowNode } from './flow-node';

type Properties = Record<string, unknown>;

const DEFAULT_TAB = 'tab';
const CONFIG_TYPES = new Set(['tab', 'subflow', 'agent-model', 'agent-memory', 'agent-storage', 'agent-mcp']);

const UNPACK = 'return { ...msg.payload, _msgid: msg._msgid, req: msg.req, res: msg.res };';
const ANSWER = `const { req, res, _msgid, ...payload } = msg;
if (res) return { res, payload };
global.set('unanswered', [...(global.get('unanswered') ?? []), payload]);`;
const FAIL = `const { code, message } = msg.error;
return msg.res ? { res: msg.res, statusCode: 500, payload: { error: { code, message } } } : null;`;
const STILL_PENDING = 'return msg.review && msg.agent?.pendingReviews > 0 && !msg.review.tool ? msg : null;';

export function functionNode(id: string, func: string, next: string[] = []): FlowNode {
  return { id, type: 'function', func, outputs: 1, wires: [next] };
}

/**
 * POST `path` sends the body's properties to the node as its msg, and answers with the msg from output 1 or 2, or with
 * status 500 and `{ error: { code, message } }`. An answer that leaves other reviews open gets the completed msg.
 * Messages that belong to no request gather in the global `unanswered`. `flow` wires the node's outputs; without it,
 * wire them to `<nodeId>-answer` and pass the node's tab as `z`.
 */
export function exposed(path: string, nodeId: string, z?: string): FlowNode[] {
  const id = (role: string): string => `${nodeId}-${role}`;
  const nodes: FlowNode[] = [
    { id: id('in'), type: 'http in', method: 'post', url: path, wires: [[id('unpack')]] },
    functionNode(id('unpack'), UNPACK, [nodeId]),
    functionNode(id('answer'), ANSWER, [id('response')]),
    { id: id('catch'), type: 'catch', scope: [nodeId], wires: [[id('fail')]] },
    functionNode(id('fail'), FAIL, [id('response')]),
    { id: id('complete'), type: 'complete', scope: [nodeId], wires: [[id('pending')]] },
    functionNode(id('pending'), STILL_PENDING, [id('answer')]),
    { id: id('response'), type: 'http response', wires: [] },
  ];
  return nodes.map((node) => ({ ...node, z, exposes: nodeId }));
}

/** Joins nodes into a flow file: puts them on the tab `tab` unless they have a `z`, adds tabs, and wires `exposed`. */
export function flow(...parts: (FlowNode | FlowNode[])[]): FlowNode[] {
  const nodes = structuredClone(parts.flat());
  const byId = new Map(nodes.map((node) => [node.id, node]));
  for (const [index, node] of nodes.entries()) {
    if (CONFIG_TYPES.has(node.type)) continue;
    const target = byId.get(String(node.exposes));
    if (node.exposes && !target) throw new Error(`The exposed node "${node.exposes}" is not in the flow.`);
    node.z ??= target?.z ?? DEFAULT_TAB;
    // Node-RED takes a node with no position for a config node.
    node.x ??= 160 + (index % 4) * 200;
    node.y ??= 60 + Math.floor(index / 4) * 80;
    node.wires ??= [];
    if (target && node.id === `${target.id}-answer`) {
      const wires = (target.wires ??= []);
      for (const output of target.type === 'agent' ? [0, 1] : [0]) wires[output] = [...(wires[output] ?? []), node.id];
    }
    delete node.exposes;
  }
  const tabs = new Set(nodes.flatMap(({ z }) => (z && !byId.has(z) ? [z] : [])));
  return [...[...tabs].map((id) => ({ id, type: 'tab', label: id })), ...nodes];
}

/** The config node `model`. */
export function model(baseUrl: string, properties: Properties = {}): FlowNode {
  return { id: 'model', type: 'agent-model', provider: 'openai-compatible', baseUrl, model: 'scripted', ...properties };
}

/** The config node `memory`. */
export function memory(properties: Properties = {}): FlowNode {
  return { id: 'memory', type: 'agent-memory', ...properties };
}

export function agent(id = 'agent', properties: Properties = {}): FlowNode {
  return { id, type: 'agent', name: id, model: 'model', memory: 'memory', ...properties };
}

/** An action node for the agent `agent`, which takes its action from `msg.action`. */
export function action(id = 'action', properties: Properties = {}): FlowNode {
  return { id, type: 'agent-memory-action', agent: 'agent', ...properties };
}

/** A tool named `id` whose flow is one Function node; what it throws goes back to the model. */
export function tool(id: string, properties: Properties = {}, func = 'return msg;'): FlowNode[] {
  const [work, result] = [`${id}-work`, `${id}-result`];
  const nodes: FlowNode[] = [
    { id, type: 'agent-tool', name: id, description: `The ${id} tool`, wires: [[work]], ...properties },
    functionNode(work, func, [result]),
    { id: `${id}-catch`, type: 'catch', scope: [work], wires: [[result]] },
    { id: result, type: 'agent-tool-result' },
  ];
  return nodes.map((node) => ({ ...node, z: nodes[0]?.z }));
}
