import type { IncomingMessage } from 'node:http';
import { AgentError } from '../common/agent-error';

export class MalformedJsonError extends AgentError {}

function tooLarge(limit: number): AgentError {
  const megabytes = Math.round(limit / 2 ** 20);
  return new AgentError(
    'limit-exceeded',
    `The request is larger than the limit of ${megabytes} MB. Send less at once.`,
  );
}

/** A request's JSON body. One that declares more than `limit` bytes is refused unread. */
export async function readJson(request: IncomingMessage, limit: number): Promise<unknown> {
  const { default: readBody } = await import('raw-body');
  const length = request.headers['content-length'];
  const text = await readBody(request, { limit, length, encoding: 'utf-8' }).catch((error: { type?: string }) => {
    if (error.type === 'entity.too.large') throw tooLarge(limit);
    throw new AgentError('interrupted', 'The request was broken off.');
  });
  try {
    return JSON.parse(text);
  } catch {
    // The parser's own message quotes the body.
    throw new MalformedJsonError('invalid-input', "The request's body is not valid JSON.");
  }
}
