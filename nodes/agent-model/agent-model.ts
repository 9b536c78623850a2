import type { Node, NodeAPI, NodeDef } from 'node-red';
import { Model } from '../../lib/model/model';
import { ConfigReader } from '../common/config-reader';
import { provide } from '../common/configured';
import { readModelSettings } from './model-settings';
import { MODEL_PROPERTIES } from './properties';

export = function register(RED: NodeAPI): void {
  function AgentModelNode(this: Node, config: NodeDef): void {
    RED.nodes.createNode(this, config);
    const { apiKey } = (this.credentials ?? {}) as { apiKey?: string };
    provide(this, () => new Model(readModelSettings(new ConfigReader(MODEL_PROPERTIES, config), apiKey)));
  }
  RED.nodes.registerType('agent-model', AgentModelNode, { credentials: { apiKey: { type: 'password' } } });
};
