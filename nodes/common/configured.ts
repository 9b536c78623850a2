import type { Node, NodeAPI } from 'node-red';
import type { AgentError } from '../../lib/common/agent-error';
import { invalidConfig } from './config-reader';
import type { Exchange } from './outlet';
import { reportable } from './report-error';
import type { Message } from './typed-property';

/** What a node made of its properties. If they were wrong, every use throws the same `invalid-config`. */
export type Configured<T> = () => T;

interface ConfigNode<T> extends Node {
  configured: Configured<T>;
}

export function showError(node: Node, { code }: AgentError): void {
  // The status reaches every open editor, so it shows the code and nothing of the conversation.
  node.status({ fill: 'red', shape: 'ring', text: code });
}

/** Builds a node's workings. A failure is reported at deploy and kept, so that messages get it through Catch. */
export function configure<T>(node: Node, build: () => T, onError?: (error: AgentError) => void): Configured<T> {
  try {
    const value = build();
    return () => value;
  } catch (thrown) {
    const error = reportable(node, thrown);
    node.error(error.message);
    showError(node, error);
    onError?.(error);
    return () => {
      throw error;
    };
  }
}

/** Builds what a config node offers to the nodes that name it. They get it with `configOf`. */
export function provide<T>(node: Node, build: () => T): void {
  (node as ConfigNode<T>).configured = configure(node, build);
}

export function configOf<T>(RED: NodeAPI, type: string, id: string, property: string): T {
  const node = id ? (RED.nodes.getNode(id) as ConfigNode<T> | null) : null;
  if (node?.type === type) return node.configured();
  throw invalidConfig(`"${property}" must name an enabled ${type} node. Choose one in the dialog.`);
}

/** Node-RED does not wait for a promise that a close handler returns. */
export function onClose(node: Node, close: () => Promise<unknown>): void {
  node.on(
    'close',
    (done: () => void) =>
      void close()
        .catch((error: unknown) => node.error(error))
        .finally(done),
  );
}

/** What `receive` throws, such as the node's `invalid-config`, ends the input with its code. */
export function onInput(node: Node, receive: (exchange: Exchange) => void): void {
  node.on('input', (msg, send, done) => {
    try {
      receive({ msg: msg as Message, send, done });
    } catch (error) {
      done(reportable(node, error));
    }
  });
}
