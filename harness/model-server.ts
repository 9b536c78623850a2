import { EventEmitter, on, once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { buffer, json } from 'node:stream/consumers';
import { messageOf } from '../lib/common/agent-error';
import { anthropicProtocol } from './model-server/anthropic-protocol';
import { chatProtocol } from './model-server/chat-protocol';
import { checkAlternation, checkConversation } from './model-server/check-conversation';
import { ollamaProtocol } from './model-server/ollama-protocol';
import { responsesProtocol } from './model-server/responses-protocol';
import { sendError, sendFault, sendReply } from './model-server/send-reply';
import {
  type EmbedRequest,
  type EmbedScript,
  type ListedModel,
  type RerankRequest,
  type RerankScript,
  SideRoutes,
} from './model-server/side-routes';
import type { ModelMessage, ModelRequest, Protocol, Rejection, Script } from './model-server/types';
import { BadRequest } from './model-server/wire';

export type { ModelMessage, ModelRequest, Rejection, Reply, Script } from './model-server/types';

export interface ModelServerOptions {
  /** When set, any other key gets a 401 that repeats the key, as some real servers do. */
  apiKey?: string;
  script?: Script;
  /** When set, these are listed, and any other name gets a 404. */
  models?: ListedModel[];
  /** Refuses a conversation whose roles do not alternate, as some chat templates do. */
  alternating?: boolean;
  /** False keeps no requests or rejections, for long runs. */
  record?: boolean;
  /** A free one by default. */
  port?: number;
}

export interface ModelServer {
  url: string;
  /** Without `/v1`: the base URL for the provider `ollama`. */
  origin: string;
  /** Accepted requests, in order of arrival. */
  requests: ModelRequest[];
  rejections: Rejection[];
  embeddings: EmbedRequest[];
  reranks: RerankRequest[];
  script(script: Script): void;
  embed(script?: EmbedScript): void;
  rerank(script?: RerankScript): void;
  /** The first request, past or future, that matches. */
  waitFor(predicate: (request: ModelRequest) => unknown, timeoutMs?: number): Promise<ModelRequest>;
  close(): Promise<void>;
}

const PROTOCOLS = new Map([
  ['/v1/chat/completions', chatProtocol],
  ['/v1/responses', responsesProtocol],
  ['/v1/messages', anthropicProtocol],
  ['/api/chat', ollamaProtocol],
]);

const TRANSCRIPTIONS = '/v1/audio/transcriptions';

/** The fields of a multipart form. A request of any other type has none. */
async function formOf(incoming: IncomingMessage): Promise<Record<string, unknown>> {
  const type = incoming.headers['content-type'] ?? '';
  if (!type.startsWith('multipart/form-data')) return {};
  const form = await new Response(await buffer(incoming), { headers: { 'content-type': type } }).formData();
  return Object.fromEntries(form);
}

function readRequest(
  protocol: Protocol,
  { headers }: IncomingMessage,
  body: Record<string, unknown>,
  { alternating }: ModelServerOptions,
): ModelRequest {
  const conversation = protocol.read(body);
  checkConversation(conversation);
  if (alternating) checkAlternation(conversation);
  const messages = conversation.messages.filter((message): message is ModelMessage => message.role !== 'system');
  return {
    protocol: protocol.name,
    body,
    headers,
    model: String(body.model),
    system: conversation.messages.find(({ role }) => role === 'system')?.text ?? '',
    messages,
    tools: conversation.tools.map(({ name }) => name),
    schemaName: conversation.format?.name,
    stream: protocol.name === 'ollama' ? body.stream !== false : body.stream === true,
    lastUser: messages.findLast(({ role }) => role === 'user')?.text ?? '',
    last: messages.at(-1)!,
  };
}

/** A loopback server that speaks OpenAI's, Anthropic's and Ollama's protocols, and answers what its script says. */
export async function startModelServer(options: ModelServerOptions = {}): Promise<ModelServer> {
  const { apiKey, record = true, port = 0 } = options;
  let script = options.script ?? ((): string => 'ok');
  const requests: ModelRequest[] = [];
  const rejections: Rejection[] = [];
  const side = new SideRoutes(options.models ?? [{ name: 'scripted' }], record);
  const arrivals = new EventEmitter().setMaxListeners(0);

  async function answer(incoming: IncomingMessage, response: ServerResponse): Promise<void> {
    const isUpload = incoming.url === TRANSCRIPTIONS;
    const body =
      incoming.method === 'GET' || isUpload
        ? await formOf(incoming)
        : ((await json(incoming).catch(() => undefined)) as Record<string, unknown> | undefined);
    function reject(status: number, message: string): void {
      if (record) rejections.push({ status, message, body });
      sendError(response, status, message);
    }
    const path = incoming.url?.split('?')[0] ?? '';
    const protocol = PROTOCOLS.get(path);
    const sideRoute = side.byPath[path];
    if (!protocol && !sideRoute) return reject(404, `Unknown path ${incoming.url}.`);
    const key = incoming.headers.authorization?.replace(/^Bearer /, '') ?? incoming.headers['x-api-key'] ?? '';
    if (apiKey !== undefined && key !== apiKey) return reject(401, `Incorrect API key provided: ${key}.`);
    if (!body) return reject(400, 'The body is not JSON.');
    if (options.models && typeof body.model === 'string') {
      const listed = side.find(body.model);
      if (!listed) return reject(404, `model '${body.model}' not found`);
      const lacks = (capability: string): boolean => listed.capabilities?.includes(capability) === false;
      if (protocol && lacks('completion')) return reject(400, `"${body.model}" does not support chat`);
      if (body.tools && lacks('tools')) return reject(400, `${body.model} does not support tools`);
    }
    if (!protocol) return void sendFault(response, await sideRoute!(body));

    let request: ModelRequest;
    try {
      request = readRequest(protocol, incoming, body, options);
    } catch (error) {
      return reject(400, messageOf(error));
    }
    if (record) requests.push(request);
    arrivals.emit('request', request);
    const reply = await script(request);
    sendReply(response, protocol, request, typeof reply === 'string' ? { text: reply } : reply);
  }

  async function waitFor(predicate: (request: ModelRequest) => unknown, timeoutMs = 30_000): Promise<ModelRequest> {
    const earlier = requests.find(predicate);
    if (earlier) return earlier;
    const signal = AbortSignal.timeout(timeoutMs);
    try {
      for await (const [request] of on(arrivals, 'request', { signal })) if (predicate(request)) return request;
    } catch (error) {
      if (!signal.aborted) throw error;
    }
    const refused = rejections.map(({ message }) => `\nRejected: ${message}`).join('');
    throw new Error(`No request matched ${predicate} within ${timeoutMs} ms.${refused}`);
  }

  // The long keep-alive leaves closing idle connections to the client, which rules out resets on a busy machine.
  const server = createServer({ keepAliveTimeout: 600_000 }, (incoming, response) => {
    answer(incoming, response).catch((error: unknown) => {
      const message = error instanceof BadRequest ? error.message : `The script failed: ${messageOf(error)}`;
      if (record) rejections.push({ status: 400, message, body: undefined });
      sendError(response, 400, message);
    });
  });
  await once(server.listen({ port, host: '127.0.0.1', backlog: 4096 }), 'listening');

  const origin = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  return {
    url: `${origin}/v1`,
    origin,
    embeddings: side.embeddings,
    reranks: side.reranks,
    embed: (next) => void (side.embedScript = next),
    rerank: (next) => void (side.rerankScript = next),
    requests,
    rejections,
    script: (next) => void (script = next),
    waitFor,
    close: () =>
      new Promise((resolve) => {
        server.close(() => resolve());
        server.closeAllConnections();
      }),
  };
}
