import { isRecord } from '../../common/json';
import { brokenAnswer } from '../failures/wording';
import { type Connection, textOf } from '../http/connection';
import { paced } from '../http/paced';
import type { ModelSettings } from '../model-types';

export interface SdkConnection {
  baseURL: string;
  apiKey: string;
  fetch: typeof fetch;
}

export interface WireOptions {
  streams: boolean;
  /** Sees a whole answer before the SDK does, and may change it. */
  mend?(body: Record<string, unknown>, signal: AbortSignal | undefined): void;
}

async function* startingWith(first: Buffer, rest: AsyncIterable<Buffer>): AsyncGenerator<Buffer> {
  yield first;
  yield* rest;
}

function streamOf(chunks: AsyncGenerator<Buffer>): ReadableStream<Uint8Array> {
  return new ReadableStream({
    async pull(controller) {
      const { done, value } = await chunks.next();
      if (done) controller.close();
      else controller.enqueue(value);
    },
  });
}

/** What an SDK provider is created with, so that it speaks through our connection, which adds the key. */
export function sdkConnection(settings: ModelSettings, connection: Connection, wire: WireOptions): SdkConnection {
  const { baseUrl, extraBody } = settings;
  const hasExtra = Object.keys(extraBody).length > 0;

  async function send(url: unknown, init: RequestInit = {}): Promise<Response> {
    const body = hasExtra ? JSON.stringify({ ...JSON.parse(String(init.body)), ...extraBody }) : String(init.body);
    const beta = (init.headers as Record<string, string>)['anthropic-beta'];
    const request = { body, signal: init.signal ?? undefined, ...(beta && { headers: { 'anthropic-beta': beta } }) };
    if (!wire.streams) {
      const answer = await connection.json(String(url), request);
      if (isRecord(answer)) wire.mend?.(answer, request.signal);
      return new Response(JSON.stringify(answer));
    }
    const rest = await connection.open(String(url), request);
    const first: Buffer = (await rest.next()).value ?? Buffer.alloc(0);
    const chunks = startingWith(first, rest);
    if (!/^\s*[[{<]/.test(first.toString('utf8', 0, 64))) return new Response(streamOf(paced(chunks)));
    connection.parse(await textOf(chunks));
    throw brokenAnswer('it is not a stream', settings);
  }

  // Without some key, the SDK would look for one in the environment.
  return { baseURL: baseUrl, apiKey: 'unused', fetch: send };
}
