import type { Node, NodeAPI, NodeDef } from 'node-red';
import { provide } from '../common/configured';
import { storageConfigOf } from './storage-config';

export = function register(RED: NodeAPI): void {
  function AgentStorageNode(this: Node, config: NodeDef): void {
    RED.nodes.createNode(this, config);
    const { url } = (this.credentials ?? {}) as { url?: string };
    provide(this, () => storageConfigOf(RED, config, url));
  }
  RED.nodes.registerType('agent-storage', AgentStorageNode, { credentials: { url: { type: 'password' } } });
};
