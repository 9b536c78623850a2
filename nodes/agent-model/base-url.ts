// Shared by the runtime and the editor, so it imports nothing of either.

export type UrlProblem = 'noUrl' | 'url' | 'slash' | 'port' | 'host' | 'secretInUrl';

/** By provider: what a blank base URL means. */
export const DEFAULT_URLS: Record<string, string | undefined> = {
  openai: 'https://api.openai.com/v1',
  ollama: 'http://127.0.0.1:11434',
  anthropic: 'https://api.anthropic.com/v1',
};

/** People paste the whole endpoint from a provider's page. */
const ENDPOINT = /(?:\/chat\/completions|\/responses|\/messages|\/embeddings|\/rerank)?\/*$/;
const OLLAMA_ENDPOINT = /\/(?:v1|api(?:\/(?:chat|generate|embed))?)$/;

function parsed(text: string): URL | undefined {
  try {
    return new URL(text);
  } catch {
    return undefined;
  }
}

export function urlProblemOf(provider: string, text: string): UrlProblem | undefined {
  if (text === '') return provider === 'openai-compatible' ? 'noUrl' : undefined;
  if (!/^https?:/i.test(text)) return 'url';
  const url = parsed(text);
  if (url?.port === '0') return 'port';
  if (url) return url.username || url.password || url.search ? 'secretInUrl' : undefined;
  const port = /^https?:\/\/(?:\[[^\]]*\]|[^/:@\s]+):([^/@]*)(?:\/|$)/i.exec(text)?.[1];
  if (port === undefined) return 'host';
  if (/^\d+[a-z]/i.test(port)) return 'slash';
  return /^\d+$/.test(port) && Number(port) <= 65_535 ? 'host' : 'port';
}

/** The address that requests go below, for a text that has no problem. */
export function baseUrlOf(provider: string, text: string): string {
  const { origin, pathname } = new URL(text || (DEFAULT_URLS[provider] ?? ''));
  const path = pathname.replace(ENDPOINT, '');
  if (provider === 'ollama') return origin + path.replace(OLLAMA_ENDPOINT, '');
  return origin + (provider === 'anthropic' && path === '' ? '/v1' : path);
}
