import type { Node, NodeAPI, NodeDef } from 'node-red';
import { ConfigReader } from '../common/config-reader';
import { configure, onInput } from '../common/configured';
import { followDeploys } from '../deployment';
import { ActionController } from './action-controller';
import { ACTION_PROPERTIES } from './properties';

export = function register(RED: NodeAPI): void {
  function AgentMemoryActionNode(this: Node, config: NodeDef): void {
    RED.nodes.createNode(this, config);
    followDeploys(RED);
    const controller = configure(
      this,
      () => new ActionController(RED, this, new ConfigReader(ACTION_PROPERTIES, config)),
    );
    onInput(this, (exchange) => void controller().receive(exchange));
  }
  RED.nodes.registerType('agent-memory-action', AgentMemoryActionNode);
};
