import type { Node, NodeAPI, NodeDef } from 'node-red';
import { McpServer } from '../../lib/mcp/client/mcp-server';
import { findServer, runningServers } from '../../lib/mcp/client/running-servers';
import type { McpSettings } from '../../lib/mcp/client/server-settings';
import { configure, onClose } from '../common/configured';
import { deployment } from '../deployment';
import { readMcpSettings } from './mcp-settings';
import { MCP_CREDENTIALS } from './properties';

/** A program may need seconds to start, which the first turn should not wait for. */
function connectUsedServers(): void {
  for (const { placement, settings } of deployment.agents.values())
    for (const id of settings.mcpServerIds) void findServer(placement, id)?.ready();
}

function deployServer(node: Node, settings: McpSettings): void {
  const server = new McpServer(settings, (problem) =>
    problem
      ? node.warn(`The MCP server is down, and will be tried again. ${problem}`)
      : node.log('The MCP server is back.'),
  );
  runningServers.set(node.id, server);
  onClose(node, () => {
    runningServers.delete(node.id);
    return server.close();
  });
}

export = function register(RED: NodeAPI): void {
  function AgentMcpNode(this: Node, config: NodeDef): void {
    RED.nodes.createNode(this, config);
    configure(this, () => deployServer(this, readMcpSettings(RED, config, this.credentials ?? {})));
  }
  RED.events.on('flows:started', connectUsedServers);
  RED.nodes.registerType('agent-mcp', AgentMcpNode, { credentials: MCP_CREDENTIALS });
};
