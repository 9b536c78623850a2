import { AgentError } from './agent-error';
import { stringifyChecked } from './json';
import { formatCount } from './limits';

const GIST_CHARS = 4_000;

/** Text as it is, a number or boolean as text, bytes as strict UTF-8, anything else as JSON. */
export function toText(what: string, value: unknown): string {
  if (typeof value === 'string') return value;
  if (typeof value === 'number' || typeof value === 'boolean' || typeof value === 'bigint') return String(value);
  if (!Buffer.isBuffer(value)) return stringifyChecked(what, value);
  try {
    return new TextDecoder('utf-8', { fatal: true }).decode(value);
  } catch {
    throw new AgentError('invalid-input', `${what} is a Buffer that is not UTF-8 text. Convert it to text first.`);
  }
}

/** The first `limit` characters, without splitting a surrogate pair. */
export function headOf(text: string, limit: number): string {
  return text.length <= limit ? text : text.slice(0, limit).replace(/\p{Surrogate}$/u, '');
}

/** The start of a long text, then a marker that says how much is missing. */
export function cutWithMarker(text: string, limit: number): string {
  if (text.length <= limit) return text;
  const head = headOf(text, limit);
  return `${head}\n[cut: ${formatCount(text.length - head.length)} more characters]`;
}

/** The start and the end, where a long message has its question. */
export function gistOf(query: string): string {
  const half = GIST_CHARS / 2;
  return query.length <= GIST_CHARS ? query : `${headOf(query, half)} ${query.slice(-half)}`;
}
