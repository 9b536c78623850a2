import type { Node, NodeAPI, NodeDef } from 'node-red';
import { FlowTool, type FlowToolSettings } from '../../lib/agent/tools/flow-tool';
import { UserSchema } from '../../lib/agent/tools/user-schema';
import { ConfigReader, invalidConfig } from '../common/config-reader';
import { configure } from '../common/configured';
import { deployment } from '../deployment';
import { TOOL_PROPERTIES } from './properties';
import { toolMessage } from './tool-message';

function readToolSettings(config: ConfigReader<typeof TOOL_PROPERTIES>, nodeId: string): FlowToolSettings {
  const schema = { type: 'object', properties: {}, ...config.jsonObject('parameters') };
  if (schema.type !== 'object') throw invalidConfig('"parameters" must be a schema of type "object".');
  return {
    nodeId,
    label: config.text('name') || 'tool',
    description: config.text('description'),
    parameters: new UserSchema('"parameters"', schema),
    timeoutMs: config.timer('timeout'),
    approval: config.flag('approval'),
  };
}

function deployTool(node: Node, config: ConfigReader<typeof TOOL_PROPERTIES>): void {
  const tool = new FlowTool(readToolSettings(config, node.id), (call, token) => node.send(toolMessage(call, token)));
  deployment.tools.set(node.id, tool);
  node.status({});
  node.on('close', () => {
    deployment.tools.delete(node.id);
    tool.interruptCalls();
  });
}

export = function register(RED: NodeAPI): void {
  function AgentToolNode(this: Node, config: NodeDef): void {
    RED.nodes.createNode(this, config);
    configure(this, () => deployTool(this, new ConfigReader(TOOL_PROPERTIES, config)));
  }
  RED.nodes.registerType('agent-tool', AgentToolNode);
};
