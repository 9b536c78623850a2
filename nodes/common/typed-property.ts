import type { Node, NodeAPI, NodeMessage } from 'node-red';
import { AgentError, messageOf } from '../../lib/common/agent-error';
import { invalidConfig, type TypedSetting } from './config-reader';

export type Message = NodeMessage & Record<string, unknown>;

export interface TypedProperty {
  /** Where the value comes from, for errors: "msg.payload". */
  source: string;
  read(msg: Message): Promise<unknown>;
}

const TYPES = ['str', 'msg', 'flow', 'global', 'env', 'jsonata', 'num', 'json', 'bool'];

type Callback = (error: unknown, value: unknown) => void;

function evaluatorOf(RED: NodeAPI, node: Node, value: string, type: string): (msg: Message, done: Callback) => void {
  if (type === 'jsonata') {
    const expression = RED.util.prepareJSONataExpression(value, node);
    return (msg, done) => RED.util.evaluateJSONataExpression(expression, msg, done);
  }
  if (type === 'msg') RED.util.normalisePropertyExpression(value.replace(/\[msg\b.*\]/, ''));
  return (msg, done) => RED.util.evaluateNodeProperty(value, type, node, msg, done);
}

/** A property and its `…Type`. A blank one yields nothing. */
export function typedProperty(RED: NodeAPI, node: Node, { name, value, type }: TypedSetting): TypedProperty {
  if (!TYPES.includes(type)) throw invalidConfig(`"${name}Type" must be one of ${TYPES.join(', ')}, not "${type}".`);
  const source =
    ['msg', 'flow', 'global', 'env'].includes(type) && value ? `${type}.${value}` : `the setting "${name}"`;
  if (value === '') return { source, read: async () => undefined };
  let evaluate: ReturnType<typeof evaluatorOf>;
  try {
    evaluate = evaluatorOf(RED, node, value, type);
  } catch (error) {
    throw invalidConfig(`"${name}" is not a valid expression: ${messageOf(error)}`);
  }
  return {
    source,
    read: (msg) =>
      new Promise((resolve, reject) =>
        evaluate(msg, (error, result) => (error ? reject(error) : resolve(result))),
      ).catch((error: unknown) => {
        // A path through a property that the message lacks is a missing value like any other.
        if (type === 'msg' && error instanceof TypeError) return undefined;
        throw new AgentError('invalid-input', `"${name}" could not be evaluated: ${messageOf(error)}`);
      }),
  };
}

/** Returns the way to put a result into the message property that `output` names. */
export function outputWriter(RED: NodeAPI, property: string): (msg: Message, value: unknown) => void {
  const output = (property || 'payload').replace(/^msg\./, '');
  let path: (string | number)[];
  try {
    path = RED.util.normalisePropertyExpression(output);
  } catch (error) {
    throw invalidConfig(`"output" is not a message property: ${messageOf(error)}`);
  }
  return (msg, value) => {
    // Node-RED would silently drop a reply for "payload.content" while the payload is still the question's text.
    let parent: Record<string | number, unknown> = msg;
    for (const [index, key] of path.slice(0, -1).entries()) {
      if (typeof key === 'object') break;
      const child = parent[key];
      const isContainer = typeof child === 'object' && child !== null && !Buffer.isBuffer(child);
      if (!isContainer) parent[key] = typeof path[index + 1] === 'number' ? [] : {};
      parent = parent[key] as typeof parent;
    }
    try {
      RED.util.setMessageProperty(msg, output, value, true);
    } catch (error) {
      throw new AgentError('invalid-input', `The result cannot be put in msg.${output}: ${messageOf(error)}`);
    }
  };
}
