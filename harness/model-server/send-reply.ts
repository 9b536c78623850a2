import { randomBytes } from 'node:crypto';
import type { ServerResponse } from 'node:http';
import type { Answer, Fault, ModelRequest, Protocol, ReplyDetails, StreamEvent } from './types';
import { tokensIn } from './wire';

function newId(): string {
  return randomBytes(8).toString('hex');
}

/** A short prompt counts as 10, which tests can add up. A long one gets a likely count, or it would seem to be cut. */
function inputTokensOf({ system, messages }: ModelRequest): number {
  const tokens = tokensIn([{ text: system }, ...messages]);
  return tokens < 900 ? 10 : tokens;
}

function answerOf(request: ModelRequest, reply: ReplyDetails): Answer {
  return {
    id: newId(),
    model: request.model,
    text: reply.json === undefined ? (reply.text ?? '') : JSON.stringify(reply.json),
    reasoning: reply.reasoning,
    toolCalls: (reply.toolCalls ?? []).map(({ id = `call_${newId()}`, name, input = {}, signature }) => ({
      id,
      name,
      arguments: typeof input === 'string' ? input : JSON.stringify(input),
      signature,
    })),
    finish: reply.finish,
    usage: reply.usage ?? { input: inputTokensOf(request), output: 5 },
  };
}

function sendJson(response: ServerResponse, status: number, text: string): void {
  response.writeHead(status, { 'content-type': 'application/json' }).end(text);
}

function isOllama(response: ServerResponse): boolean {
  return response.req.url?.startsWith('/api/') ?? false;
}

export function sendError(response: ServerResponse, status: number, message: string): void {
  if (isOllama(response)) return sendJson(response, status, JSON.stringify({ error: message }));
  const type = status < 500 ? 'invalid_request_error' : 'server_error';
  sendJson(response, status, JSON.stringify({ error: { message, type, param: null, code: null } }));
}

/** Ends the connection without ending the body; what was written still arrives. */
function breakOff(response: ServerResponse, text: string): void {
  response.write(text, () => response.socket?.end());
}

function sendStream(response: ServerResponse, events: StreamEvent[], { breakAfter, endEarly }: ReplyDetails): void {
  const asLines = isOllama(response);
  const encode = (sent: StreamEvent[]): string =>
    sent
      .map(({ data }) => (typeof data === 'string' ? data : JSON.stringify(data)))
      .map((text) => (asLines ? `${text}\n` : `data: ${text}\n\n`))
      .join('');
  response.writeHead(200, { 'content-type': asLines ? 'application/x-ndjson' : 'text/event-stream' });
  const unfinished = events.slice(0, events.findLastIndex(({ part }) => part !== 'closing') + 1);
  if (breakAfter === undefined) return void response.end(encode(endEarly ? unfinished : events));
  const firstLost = events.filter(({ part }) => part === 'piece')[breakAfter];
  breakOff(response, encode(firstLost ? events.slice(0, events.indexOf(firstLost)) : unfinished));
}

/** False where the reply holds no fault, and is still to be sent. */
export function sendFault(response: ServerResponse, reply: Fault): boolean {
  if (reply.hang) return true;
  for (const [name, value] of Object.entries(reply.headers ?? {})) response.setHeader(name, value);
  const status = reply.status ?? (reply.error === undefined ? 200 : 500);
  if (reply.raw !== undefined) sendJson(response, status, reply.raw);
  else if (status !== 200) sendError(response, status, reply.error ?? `Scripted failure with status ${status}.`);
  return response.headersSent;
}

export function sendReply(
  response: ServerResponse,
  protocol: Protocol,
  request: ModelRequest,
  reply: ReplyDetails,
): void {
  if (sendFault(response, reply)) return;
  const answer = answerOf(request, reply);
  if (request.stream) return sendStream(response, protocol.stream(answer, request.body), reply);
  const text = JSON.stringify(protocol.plain(answer));
  if (reply.breakAfter === undefined) return sendJson(response, 200, text);
  breakOff(response.writeHead(200, { 'content-type': 'application/json' }), text.slice(0, text.length / 2));
}
