import type { Node, NodeAPI, NodeDef } from 'node-red';
import { ConfigReader } from '../common/config-reader';
import { configure, onClose, onInput } from '../common/configured';
import { placementOf } from '../common/placement';
import { followDeploys, misconfiguredAgents } from '../deployment';
import { AgentController } from './agent-controller';
import { AGENT_PROPERTIES } from './properties';

export = function register(RED: NodeAPI): void {
  function AgentNode(this: Node, config: NodeDef): void {
    RED.nodes.createNode(this, config);
    followDeploys(RED);
    const controller = configure(
      this,
      () => new AgentController(RED, this, new ConfigReader(AGENT_PROPERTIES, config)),
      ({ message }) => misconfiguredAgents.set(this.id, { placement: placementOf(this), message }),
    );
    onInput(this, (exchange) => controller().receive(exchange));
    onClose(this, async () => misconfiguredAgents.delete(this.id) || controller().agent.close());
  }
  RED.nodes.registerType('agent', AgentNode);
};
