import type { NodeAPI } from 'node-red';
import type { HttpAddress, McpSettings, ProgramAddress } from '../../lib/mcp/client/server-settings';
import { ConfigReader, invalidConfig } from '../common/config-reader';
import { isSameAddress, parseArguments, parseEnvironment, parseToolNames, parseUrl } from './fields';
import { MCP_PROPERTIES } from './properties';

export type McpCredentials = Partial<Record<'token' | 'tokenUrl' | 'env', string>>;

type Config = ConfigReader<typeof MCP_PROPERTIES>;
type Saved = { args?: unknown; tools?: unknown };

export function isStdioAllowed({ settings }: NodeAPI): boolean {
  return (settings as { agentMemory?: { allowStdio?: unknown } }).agentMemory?.allowStdio === true;
}

function readHttp(config: Config, { token: given = '', tokenUrl }: McpCredentials): HttpAddress {
  const url = parseUrl(config.text('url'))?.href;
  if (!url) {
    throw invalidConfig(
      'The MCP server\'s "url" must be like http://localhost:3001/mcp, with no user or password. A token has its own field.',
    );
  }
  const token = given.trim().replace(/^Bearer\s+/i, '');
  if (/[^\x20-\x7e]/.test(token))
    throw invalidConfig('The token has a line break or an invisible character in it. Paste it again.');
  if (token && tokenUrl && !isSameAddress(tokenUrl, url)) {
    throw invalidConfig(
      'The stored token was not sent, because it was stored for another address. Enter the token for this one, or clear the field.',
    );
  }
  return { transport: 'http', url, token };
}

function readProgram(RED: NodeAPI, config: Config, saved: Saved, credentials: McpCredentials): ProgramAddress {
  if (!isStdioAllowed(RED)) {
    throw invalidConfig(
      'Starting a program is not allowed. Add agentMemory: { allowStdio: true } to settings.js, and restart Node-RED.',
    );
  }
  const command = config.text('command').replace(/^"(.*)"$/, '$1');
  const args = parseArguments(saved.args);
  const env = parseEnvironment(credentials.env ?? '');
  if (!command) throw invalidConfig('The MCP server has no "command". Enter the program, such as npx.');
  if (!args) throw invalidConfig('"args" must be words with every quote closed, or a JSON list of texts.');
  if (!env) throw invalidConfig('"env" must have one NAME=value on each line, or be a JSON object of texts.');
  return { transport: 'stdio', command, args, env, folder: RED.settings.userDir };
}

export function readMcpSettings(RED: NodeAPI, saved: object & Saved, credentials: McpCredentials): McpSettings {
  const config = new ConfigReader(MCP_PROPERTIES, saved);
  const address =
    config.choice('transport') === 'http'
      ? readHttp(config, credentials)
      : readProgram(RED, config, saved, credentials);
  const toolNames = parseToolNames(saved.tools);
  if (!toolNames) throw invalidConfig('"tools" must be names with commas between them, or a JSON list of names.');
  const place = address.transport === 'http' ? new URL(address.url).host : address.command.replace(/.*[\\/]/, '');
  return {
    name: config.text('name') || place,
    address,
    toolNames,
    approval: config.choice('approval'),
    timeoutMs: config.timer('timeout'),
  };
}
