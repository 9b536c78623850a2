import { APICallError, RetryError } from 'ai';
import { messageOf } from '../../common/agent-error';
import type { ModelError } from '../model-error';
import type { ModelSettings } from '../model-types';
import { networkFailure } from './network-failure';
import { refusalOf } from './refusal';
import { brokenAnswer } from './wording';

function lastTry(error: unknown): unknown {
  return RetryError.isInstance(error) ? error.lastError : error;
}

/** Whether the server may have refused the request only because it cannot enforce a JSON schema. */
export function mayLackSchemaSupport(error: unknown): boolean {
  const cause = lastTry(error);
  if (!APICallError.isInstance(cause)) return false;
  const namesSchema = /schema|response_format|grammar/i.test(cause.responseBody ?? '');
  return [400, 422, 501].includes(cause.statusCode ?? 0) || (cause.statusCode === 500 && namesSchema);
}

export function toModelError(error: unknown, settings: ModelSettings): ModelError {
  const failure = lastTry(error);
  if (!APICallError.isInstance(failure)) return brokenAnswer(messageOf(failure), settings);
  const { statusCode: status, responseHeaders: headers = {}, responseBody: body = '' } = failure;
  if (status === undefined) return networkFailure(failure.cause ?? failure, settings);
  return status < 400 ? brokenAnswer(failure.message, settings) : refusalOf({ status, headers, body }, settings);
}
