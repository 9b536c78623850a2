import { once } from 'node:events';
import { createServer, type IncomingMessage, request, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { pipeline } from 'node:stream';
import { text } from 'node:stream/consumers';

type Body = Record<string, unknown>;

export interface Exchange {
  path: string;
  /** As the client sent it. */
  body: Body;
  status?: number;
  /** What the server has answered so far. */
  answer: string;
  /** Either side hung up before the answer was whole. */
  broken: boolean;
}

/** Returns fields to lay over a request's body, or nothing to pass it on as it is. */
export type Steering = (body: Body) => Body | undefined;

export interface RecordingProxy {
  url: string;
  /** Every request that had a body, in order of arrival. */
  exchanges: Exchange[];
  steer(steering?: Steering): void;
  close(): Promise<void>;
}

/** Stands in front of a server on loopback. When one side hangs up, so does the other. */
export async function startRecordingProxy(target: string): Promise<RecordingProxy> {
  const exchanges: Exchange[] = [];
  let steering: Steering | undefined;

  async function forward(incoming: IncomingMessage, outgoing: ServerResponse): Promise<void> {
    const { method, url: path = '/' } = incoming;
    const sent = await text(incoming);
    const exchange: Exchange = { path, body: sent ? JSON.parse(sent) : {}, answer: '', broken: false };
    if (sent) exchanges.push(exchange);
    const changes = sent ? steering?.(exchange.body) : undefined;
    const body = changes ? JSON.stringify({ ...exchange.body, ...changes }) : sent;

    const { host: _host, 'transfer-encoding': _encoding, ...passed } = incoming.headers;
    const headers = { ...passed, 'accept-encoding': 'identity', 'content-length': Buffer.byteLength(body) };
    const upstream = request(target + path, { method, headers, agent: false }, (answer) => {
      exchange.status = answer.statusCode;
      outgoing.writeHead(answer.statusCode ?? 502, answer.headers);
      answer.setEncoding('utf8').on('data', (piece) => (exchange.answer += piece));
      pipeline(answer, outgoing, () => {});
    });
    upstream.on('error', () => outgoing.destroy()).end(body);
    outgoing.on('close', () => {
      exchange.broken = !outgoing.writableFinished;
      upstream.destroy();
    });
  }

  const server = createServer((incoming, outgoing) => {
    forward(incoming, outgoing).catch((error: Error) =>
      outgoing.writeHead(400).end(`The proxy failed: ${error.stack}`),
    );
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    exchanges,
    steer: (next) => (steering = next),
    async close() {
      server.close().closeAllConnections();
      await once(server, 'close');
    },
  };
}
