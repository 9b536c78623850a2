import type { NodeAPI } from 'node-red';
import { validator } from '../../lib/common/validator';
import type { McpSettings } from '../../lib/mcp/client/server-settings';
import { invalidConfig } from '../common/config-reader';
import { deployedNode, ENV_REFERENCE, storedCredentials, withEnvironment } from '../common/draft';
import { parseArguments } from './fields';
import { type McpCredentials, readMcpSettings } from './mcp-settings';
import { MCP_PROPERTIES } from './properties';

type Properties = Record<string, unknown>;

const TEXT = { type: 'string', maxLength: 32_000 };

const readBody = validator<{ server: Properties & McpCredentials & { id?: string } }>({
  type: 'object',
  required: ['server'],
  properties: { server: { type: 'object', properties: { id: TEXT, token: TEXT, env: TEXT } } },
});

function programOf({ command, args }: Properties): string {
  return JSON.stringify([String(command ?? '').trim(), parseArguments(args)]);
}

/** The settings in a request from the dialog. A credential that is left out is the one deployed under `id`. */
export function readMcpDraft(RED: NodeAPI, body: unknown): McpSettings {
  const { id = '', token, env, ...given } = readBody(body, 'body').server;
  if ([token, env].some((secret) => ENV_REFERENCE.test(secret?.trim() ?? '')))
    throw invalidConfig('Deploy first, so that the variable in the credential can be read.');
  const saved = deployedNode(RED, 'agent-mcp', id);
  const draft = withEnvironment(RED, MCP_PROPERTIES, id, given, saved);
  if (!saved) return readMcpSettings(RED, draft, { token, env });

  const deployed = withEnvironment(RED, MCP_PROPERTIES, id, saved, saved);
  const stored = storedCredentials(RED, id);
  const tokenUrl = stored.tokenUrl || String(deployed.url ?? '').trim() || 'nowhere';
  const settings = readMcpSettings(RED, draft, {
    ...(token === undefined ? { token: stored.token, tokenUrl } : { token }),
    env: env ?? stored.env,
  });
  const usesStoredEnv = settings.address.transport === 'stdio' && env === undefined && stored.env;
  if (!usesStoredEnv || programOf(draft) === programOf(deployed)) return settings;
  throw invalidConfig(
    'The stored environment was not used, because it was stored for another command. Enter it again, or deploy first.',
  );
}
