import { messageOf } from '../../common/agent-error';
import { mayUseProxy } from '../http/dispatcher';
import { ModelError } from '../model-error';
import type { ModelSettings } from '../model-types';
import { quoted, sentence } from './wording';

/** By Node's error code: the brief cause, and the remedy. */
const CAUSES: [RegExp, string, string][] = [
  [/ECONNREFUSED/, 'nothing at that port', 'Check the base URL and its port, and that the server is running.'],
  [/ENOTFOUND|EAI_AGAIN/, 'unknown host', 'Check the host name in the base URL, and the network.'],
  [
    /WRONG_VERSION_NUMBER|PACKET_LENGTH_TOO_LONG|EPROTO/,
    'server has no https',
    'That port speaks plain HTTP: start the base URL with http://.',
  ],
  [/ALTNAME/, 'certificate for another host', "Use the host name that the server's certificate was made for."],
  [/CERT_HAS_EXPIRED|CERT_NOT_YET/, 'certificate out of date', "Renew the server's certificate, or set this clock."],
  [
    /SELF_SIGNED|UNABLE_TO_(?:VERIFY|GET_ISSUER)|CERT_UNTRUSTED/,
    'certificate not trusted',
    'Start Node-RED with NODE_EXTRA_CA_CERTS set to the file of the certificate authority that signed it.',
  ],
  [/UND_ERR_ABORTED|UND_ERR_PRX/, 'proxy refused', 'Check https_proxy, or name this host in no_proxy.'],
  [/HPE_|HTTPParserError/, 'not a web server', 'Check the port in the base URL.'],
  [
    /ECONNRESET|EPIPE|UND_ERR_SOCKET/,
    'connection lost',
    'Check that the server is running, and whether the base URL needs https://.',
  ],
];

const OTHERWISE = ['server unreachable', 'Check the base URL, the network and that the server is running.'] as const;

/** The error for a connection that could not be made. */
export function networkFailure(error: unknown, settings: ModelSettings): ModelError {
  const { code, name, reason } = error as { code?: string; name?: string; reason?: string };
  const [brief, remedy] = CAUSES.find(([pattern]) => pattern.test(`${code} ${name}`))?.slice(1) ?? OTHERWISE;
  const viaProxy = /^(?:ECONNREFUSED|ENOTFOUND)$/.test(code ?? '') && mayUseProxy(settings.baseUrl);
  const proxyHint = viaProxy ? ' A proxy is set: check https_proxy, http_proxy and no_proxy too.' : '';
  // OpenSSL's message is a path in its source; its reason is the part to read.
  const cause = quoted(reason ?? messageOf(error), settings);
  const message = sentence(String(brief), settings, `cannot be reached: ${cause}. ${remedy}${proxyHint}`);
  return new ModelError('unreachable', message, { brief: String(brief) });
}

/** The error for a connection that broke after the answer had begun. */
export function brokenOff(error: unknown, settings: ModelSettings): ModelError {
  const brief = 'connection lost';
  const rest = `sent a broken answer: ${quoted(messageOf(error), settings)}. Check that the server is still running, and try again.`;
  return new ModelError('unreachable', sentence(brief, settings, rest), { brief, isLate: true });
}
