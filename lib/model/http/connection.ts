import type { Dispatcher } from 'undici';
import { isRecord } from '../../common/json';
import { brokenOff, networkFailure } from '../failures/network-failure';
import { refusalOf, reportedFailure } from '../failures/refusal';
import { brokenAnswer, quoted, sentence } from '../failures/wording';
import { ModelError } from '../model-error';
import type { ModelSettings } from '../model-types';
import { dispatcherFor } from './dispatcher';

const MAX_REDIRECTS = 5;
const MAX_ANSWER_BYTES = 64 * 1024 * 1024;

export interface HttpRequest {
  /** Text is JSON. Without a body, the request is a GET. */
  body?: string | FormData;
  headers?: Record<string, string>;
  signal?: AbortSignal;
}

function keyHeaders({ provider, apiKey }: ModelSettings): Record<string, string> {
  if (provider !== 'anthropic') return apiKey ? { authorization: `Bearer ${apiKey}` } : {};
  return { 'anthropic-version': '2023-06-01', ...(apiKey && { 'x-api-key': apiKey }) };
}

async function encode(body: HttpRequest['body']): Promise<{ bytes?: string | Buffer; type?: string }> {
  if (body === undefined) return {};
  if (typeof body === 'string') return { bytes: body, type: 'application/json' };
  const form = new Response(body);
  return { bytes: Buffer.from(await form.arrayBuffer()), type: form.headers.get('content-type') ?? undefined };
}

/** Every request to a model's server goes through here. It fails with a `ModelError`, or the reason of its signal. */
export class Connection {
  readonly #settings: ModelSettings;
  private dispatcher?: Promise<Dispatcher>;

  constructor(settings: ModelSettings) {
    this.#settings = settings;
  }

  /** The body of a successful answer, as it arrives. */
  async open(url: string, request: HttpRequest): Promise<AsyncGenerator<Buffer>> {
    let target = new URL(url);
    for (let redirects = 0; ; redirects++) {
      const { statusCode: status, headers, body } = await this.exchange(target, request);
      const chunks = this.chunksOf(body, request.signal);
      if (status < 300) return chunks;
      const text = await textOf(chunks);
      const { location } = headers;
      if (status >= 400 || typeof location !== 'string' || !URL.canParse(location, target.href)) {
        throw refusalOf({ status, headers, body: text }, this.#settings);
      }
      const next = new URL(location, target);
      const keepsRequest = status === 307 || status === 308 || request.body === undefined;
      const leaksKey = this.#settings.apiKey !== '' && next.origin !== target.origin;
      if (leaksKey || !keepsRequest || redirects === MAX_REDIRECTS) throw this.moved(status, next);
      target = next;
    }
  }

  async json(url: string, request: HttpRequest): Promise<unknown> {
    const text = await textOf(await this.open(url, request));
    return this.parse(text);
  }

  /** Some servers put an error where the answer should be. */
  parse(text: string): unknown {
    let value: unknown;
    try {
      value = JSON.parse(text);
    } catch {
      throw brokenAnswer(text.trimStart().startsWith('<') ? 'it is a web page' : 'it is not JSON', this.#settings);
    }
    const first: unknown = Array.isArray(value) ? value[0] : value;
    if (isRecord(first) && first.error) throw reportedFailure({ error: first.error }, this.#settings);
    return value;
  }

  private async exchange(url: URL, { body, headers, signal }: HttpRequest): Promise<Dispatcher.ResponseData> {
    const { bytes, type } = await encode(body);
    try {
      const dispatcher = await (this.dispatcher ??= dispatcherFor(this.#settings.baseUrl));
      return await dispatcher.request({
        origin: url.origin,
        path: url.pathname + url.search,
        method: bytes === undefined ? 'GET' : 'POST',
        headers: {
          'user-agent': 'node-red-contrib-agent-memory',
          'content-type': type,
          ...headers,
          ...keyHeaders(this.#settings),
        },
        body: bytes,
        signal,
      });
    } catch (error) {
      signal?.throwIfAborted();
      throw networkFailure(error, this.#settings);
    }
  }

  private async *chunksOf(body: AsyncIterable<Buffer>, signal?: AbortSignal): AsyncGenerator<Buffer> {
    let bytes = 0;
    try {
      for await (const chunk of body) {
        bytes += chunk.length;
        if (bytes > MAX_ANSWER_BYTES) break;
        yield chunk;
      }
    } catch (error) {
      signal?.throwIfAborted();
      throw brokenOff(error, this.#settings);
    }
    if (bytes > MAX_ANSWER_BYTES) throw brokenAnswer('it is larger than 64 MB', this.#settings);
  }

  private moved(status: number, next: URL): ModelError {
    const brief = 'address has moved';
    const place = quoted(next.origin + next.pathname, this.#settings);
    const rest = `redirects to ${place}, where the request was not sent. If you trust that address, put it in the base URL.`;
    return new ModelError('not-found', sentence(brief, this.#settings, rest), { brief, status });
  }
}

export async function textOf(chunks: AsyncIterable<Buffer>): Promise<string> {
  const all: Buffer[] = [];
  for await (const chunk of chunks) all.push(chunk);
  return Buffer.concat(all).toString();
}
