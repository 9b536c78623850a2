import { messageOf } from '../../common/agent-error';
import { MASK, maskSecrets } from '../../common/secrets';
import { headOf } from '../../common/text';
import type { McpSettings } from './server-settings';

type Address = McpSettings['address'];

const QUOTED_CHARS = 300;
/** A shorter value is a setting such as "true", and masking it would garble the message. */
const SECRET_CHARS = 8;

const BY_CODE: Record<string, string> = {
  ECONNREFUSED: 'Nothing answers at its address. Check the URL and its port, and that the server is running.',
  ENOTFOUND: 'Its host is unknown. Check the host name in the URL.',
  ENOENT: 'Its command was not found. Give the full path of the program, and its arguments in their own field.',
  EACCES: 'Its command may not be run by the user that runs Node-RED.',
  401: 'It refused the token (HTTP 401). Check the token in the MCP server node.',
  403: 'It refused access (HTTP 403). Check the token and what it is allowed.',
  404: 'There is no MCP server at that path (HTTP 404). The URL usually ends in /mcp or /sse.',
  405: 'There is no MCP server at that path (HTTP 405). The URL usually ends in /mcp or /sse.',
};

function secretsOf(address: Address): string[] {
  const values =
    address.transport === 'http'
      ? [address.token, ...new URL(address.url).searchParams.values()]
      : Object.values(address.env);
  return values.filter((value) => value.length >= SECRET_CHARS);
}

/** A server's own words, short enough for a message, and without what we gave it in confidence. */
export function quote(text: string, address: Address): string {
  const masked = secretsOf(address).reduce((rest, secret) => rest.replaceAll(secret, MASK), text);
  return headOf(maskSecrets(masked).replace(/\s+/g, ' ').trim(), QUOTED_CHARS).replace(/\.$/, '');
}

/** `fetch` keeps the reason in its error's cause. */
export function causeOf(error: unknown): { code?: unknown } {
  return Object(error instanceof TypeError && error.cause ? error.cause : error) as { code?: unknown };
}

/** Why a server could not be used, as sentences about "it". */
export function describeFailure(error: unknown, address: Address): string {
  const cause = causeOf(error);
  return BY_CODE[String(cause.code)] ?? `It failed with: ${quote(messageOf(cause), address)}.`;
}
