import type { Node, NodeAPI, NodeDef } from 'node-red';
import { toAgentError } from '../../lib/common/agent-error';
import { Model } from '../../lib/model/model';
import type { StorageConfig } from '../../lib/storage/engine';
import { StorageClient } from '../../lib/worker/storage-client';
import { addAdminRoutes } from '../admin/router';
import { storageConfigOf } from '../agent-storage/storage-config';
import { ConfigReader } from '../common/config-reader';
import { configOf, onClose, provide } from '../common/configured';
import { type OpenMemory, readMemorySettings } from './memory-settings';
import { MEMORY_PROPERTIES } from './properties';

function openMemory(RED: NodeAPI, node: Node, config: ConfigReader<typeof MEMORY_PROPERTIES>): OpenMemory {
  const settings = readMemorySettings(config);
  const modelOf = (property: 'embeddingModel' | 'rerankModel'): Model | null =>
    config.text(property) ? configOf<Model>(RED, 'agent-model', config.text(property), property) : null;
  const meaningModels = { embedding: modelOf('embeddingModel'), rerank: modelOf('rerankModel') };
  const storageId = config.text('storage');
  const storage = storageId
    ? configOf<StorageConfig>(RED, 'agent-storage', storageId, 'storage')
    : storageConfigOf(RED);
  const client = StorageClient.acquire(storage);
  onClose(node, () => client.release());
  // Creates missing stores now, so that trouble shows at deploy and not in the middle of a conversation.
  client.call('ping', { memory: { ...settings.stores, agentId: '' } }).catch((thrown: unknown) => {
    const { code, message } = toAgentError(thrown);
    if (code !== 'interrupted') node.error(message);
  });
  return { ...settings, client, meaningModels };
}

export = function register(RED: NodeAPI): void {
  function AgentMemoryNode(this: Node, config: NodeDef): void {
    RED.nodes.createNode(this, config);
    provide(this, () => openMemory(RED, this, new ConfigReader(MEMORY_PROPERTIES, config)));
  }
  RED.nodes.registerType('agent-memory', AgentMemoryNode);
  addAdminRoutes(RED);
};
