import { EventEmitter, on, once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { json } from 'node:stream/consumers';
import { messageOf } from '../lib/common/agent-error';
import { chatProtocol } from './model-server/chat-protocol';
import { checkConversation } from './model-server/check-conversation';
import { responsesProtocol } from './model-server/responses-protocol';
import { sendError, sendReply } from './model-server/send-reply';
import type { ModelMessage, ModelRequest, Protocol, Rejection, Script } from './model-server/types';

export type { ModelMessage, ModelRequest, Rejection, Reply, Script } from './model-server/types';

export interface ModelServerOptions {
  /** When set, any other key gets a 401 that repeats the key, as some real servers do. */
  apiKey?: string;
  script?: Script;
  /** False keeps no requests or rejections, for long runs. */
  record?: boolean;
  /** A free one by default. */
  port?: number;
}

export interface ModelServer {
  url: string;
  /** Accepted requests, in order of arrival. */
  requests: ModelRequest[];
  rejections: Rejection[];
  script(script: Script): void;
  /** The first request, past or future, that matches. */
  waitFor(predicate: (request: ModelRequest) => unknown, timeoutMs?: number): Promise<ModelRequest>;
  close(): Promise<void>;
}

const PROTOCOLS = new Map([
  ['/v1/chat/completions', chatProtocol],
  ['/v1/responses', responsesProtocol],
]);

function readRequest(protocol: Protocol, { headers }: IncomingMessage, body: Record<string, unknown>): ModelRequest {
  const conversation = protocol.read(body);
  checkConversation(conversation);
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
    stream: body.stream === true,
    lastUser: messages.findLast(({ role }) => role === 'user')?.text ?? '',
    last: messages.at(-1)!,
  };
}

/** A loopback server that speaks Chat Completions and Responses, and answers what its script says. */
export async function startModelServer(options: ModelServerOptions = {}): Promise<ModelServer> {
  const { apiKey, record = true, port = 0 } = options;
  let script = options.script ?? ((): string => 'ok');
  const requests: ModelRequest[] = [];
  const rejections: Rejection[] = [];
  const arrivals = new EventEmitter().setMaxListeners(0);

  async function answer(incoming: IncomingMessage, response: ServerResponse): Promise<void> {
    const body = await json(incoming).catch(() => undefined);
    function reject(status: number, message: string): void {
      if (record) rejections.push({ status, message, body });
      sendError(response, status, message);
    }
    const protocol = PROTOCOLS.get(incoming.url?.split('?')[0] ?? '');
    if (!protocol) return reject(404, `Unknown path ${incoming.url}.`);
    const key = incoming.headers.authorization?.replace(/^Bearer /, '') ?? '';
    if (apiKey !== undefined && key !== apiKey) return reject(401, `Incorrect API key provided: ${key}.`);
    if (!body) return reject(400, 'The body is not JSON.');

    let request: ModelRequest;
    try {
      request = readRequest(protocol, incoming, body as Record<string, unknown>);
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
      const message = `The script failed: ${messageOf(error)}`;
      if (record) rejections.push({ status: 400, message, body: undefined });
      sendError(response, 400, message);
    });
  });
  await once(server.listen({ port, host: '127.0.0.1', backlog: 4096 }), 'listening');

  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/v1`,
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
