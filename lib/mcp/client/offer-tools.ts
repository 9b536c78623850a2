import type { AgentHandle } from '../../agent/agent-handle';
import type { OfferedTool, Toolbox } from '../../agent/tools/offered-tool';
import { distinctToolName, toolNameOf } from '../../agent/tools/tool-names';
import type { JsonObject } from '../../common/json';
import { asData } from '../../common/prompt-block';
import type { McpServer } from './mcp-server';
import type { ServerTool } from './read-tools';
import { findServer, runningServers } from './running-servers';

const ID_PREFIX = 'mcp:';

/** The name that the model sees may change with the other tools. This does not. */
function toolId(serverId: string, { name }: ServerTool): string {
  return `${ID_PREFIX}${serverId}:${name}`;
}

export function isMcpToolId(id: string | undefined): boolean {
  return id?.startsWith(ID_PREFIX) === true;
}

/** Among the tools that the running servers have now. */
export function findMcpTool(id: string): ServerTool | undefined {
  return [...runningServers]
    .flatMap(([serverId, { list }]) => list.tools.filter((tool) => toolId(serverId, tool) === id))
    .at(0);
}

function offer(agent: AgentHandle, serverId: string, { settings }: McpServer, tool: ServerTool): OfferedTool {
  return {
    id: toolId(serverId, tool),
    description: asData(`From "${settings.name}": ${(tool.description || tool.name).replace(/\s+/g, ' ')}`),
    parameters: tool.parameters,
    approval: settings.approval === 'all' || (settings.approval === 'writes' && !tool.isReadOnly),
    async run(input, { signal }) {
      const server = findServer(agent.placement, serverId);
      if (!server) throw new Error('The tool is no longer deployed.');
      return server.call(tool.name, input as JsonObject, signal);
    },
  };
}

/** Waits, briefly, until the agent's servers have said which tools they have. */
export async function mcpToolsReady({ placement, settings }: AgentHandle, signal: AbortSignal): Promise<void> {
  await Promise.all(settings.mcpServerIds.map((id) => findServer(placement, id)?.ready(signal)));
}

/** A server's tool never takes a name from another tool: it gets its server's name in front. */
export function addMcpTools(toolbox: Toolbox, agent: AgentHandle, warn: (message: string) => void): void {
  for (const id of agent.settings.mcpServerIds) {
    const server = findServer(agent.placement, id);
    if (!server) {
      warn(
        `The MCP server "${agent.nameOf(id)}" is not running and was left out. Enable or mend it, or take it off the agent's list.`,
      );
      continue;
    }
    const { name } = server.settings;
    if (server.problem) warn(`The MCP server "${name}" is down, so its tools were left out. ${server.problem}`);
    for (const problem of server.list.problems) warn(`MCP server "${name}": ${problem}`);
    for (const tool of server.list.tools) {
      const label = toolbox.has(toolNameOf(tool.name)) ? `${toolNameOf(name).slice(0, 20)}_${tool.name}` : tool.name;
      toolbox.set(distinctToolName(label, toolbox), offer(agent, id, server, tool));
    }
  }
}
