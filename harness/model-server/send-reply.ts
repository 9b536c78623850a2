import { randomBytes } from 'node:crypto';
import type { ServerResponse } from 'node:http';
import type { Answer, ModelRequest, Protocol, ReplyDetails, StreamEvent } from './types';

function newId(): string {
  return randomBytes(8).toString('hex');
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
    cutOff: reply.finish === 'length',
    usage: reply.usage ?? { input: 10, output: 5 },
  };
}

function sendJson(response: ServerResponse, status: number, text: string): void {
  response.writeHead(status, { 'content-type': 'application/json' }).end(text);
}

export function sendError(response: ServerResponse, status: number, message: string): void {
  const type = status < 500 ? 'invalid_request_error' : 'server_error';
  sendJson(response, status, JSON.stringify({ error: { message, type, param: null, code: null } }));
}

/** Ends the connection without ending the body; what was written still arrives. */
function breakOff(response: ServerResponse, text: string): void {
  response.write(text, () => response.socket?.end());
}

function encode(events: StreamEvent[]): string {
  return events.map(({ data }) => `data: ${typeof data === 'string' ? data : JSON.stringify(data)}\n\n`).join('');
}

function sendStream(response: ServerResponse, events: StreamEvent[], { breakAfter, endEarly }: ReplyDetails): void {
  response.writeHead(200, { 'content-type': 'text/event-stream' });
  const unfinished = events.slice(0, events.findLastIndex(({ part }) => part !== 'closing') + 1);
  if (breakAfter === undefined) return void response.end(encode(endEarly ? unfinished : events));
  const firstLost = events.filter(({ part }) => part === 'piece')[breakAfter];
  breakOff(response, encode(firstLost ? events.slice(0, events.indexOf(firstLost)) : unfinished));
}

export function sendReply(
  response: ServerResponse,
  protocol: Protocol,
  request: ModelRequest,
  reply: ReplyDetails,
): void {
  if (reply.hang) return;
  for (const [name, value] of Object.entries(reply.headers ?? {})) response.setHeader(name, value);
  if (reply.raw !== undefined) return sendJson(response, reply.status ?? 200, reply.raw);
  const status = reply.status ?? (reply.error === undefined ? 200 : 500);
  if (status !== 200) return sendError(response, status, reply.error ?? `Scripted failure with status ${status}.`);

  const answer = answerOf(request, reply);
  if (request.stream) return sendStream(response, protocol.stream(answer, request.body), reply);
  const text = JSON.stringify(protocol.plain(answer));
  if (reply.breakAfter === undefined) return sendJson(response, 200, text);
  breakOff(response.writeHead(200, { 'content-type': 'application/json' }), text.slice(0, text.length / 2));
}
