import type { Dispatcher } from 'undici';

// Undici gives up after 300 s of silence, which a small machine can need. The agent's own time-out rules.
const PATIENT = { headersTimeout: 0, bodyTimeout: 0 };

const LOOPBACK = /^(?:localhost|127(?:\.\d+){3}|0\.0\.0\.0|\[::1\])$/;

let direct: Dispatcher | undefined;

/** A proxy's loopback is not ours, so a model on this machine is always reached directly. */
export function mayUseProxy(url: string): boolean {
  const { http_proxy, HTTP_PROXY, https_proxy, HTTPS_PROXY } = process.env;
  const { protocol, hostname } = new URL(url);
  const proxy = protocol === 'https:' ? https_proxy || HTTPS_PROXY : http_proxy || HTTP_PROXY;
  return Boolean(proxy) && !LOOPBACK.test(hostname);
}

export async function dispatcherFor(url: string): Promise<Dispatcher> {
  const { Agent, EnvHttpProxyAgent } = await import('undici');
  // Proxies commonly allow a tunnel to port 443 alone, so plain HTTP is forwarded instead.
  if (mayUseProxy(url)) return new EnvHttpProxyAgent({ ...PATIENT, proxyTunnel: false });
  return (direct ??= new Agent(PATIENT));
}
