import { APICallError, RetryError } from 'ai';
import { AgentError, messageOf } from '../common/agent-error';
import { maskSecrets } from '../common/secrets';
import { headOf } from '../common/text';
import type { ModelSettings } from './model-types';

const MAX_CAUSE_CHARS = 500;

const TOO_LONG = /context|too long|too many tokens/i;

export class PromptTooLongError extends AgentError {}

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

function remedyFor(status: number, cause: string, { provider }: ModelSettings): string {
  if (status === 401 || status === 403) return 'Check the API key in the model node.';
  if (status === 404) {
    const hint = provider === 'openai' ? ' Servers other than OpenAI need the provider "openai-compatible".' : '';
    return `Check the model name and the base URL, which usually ends in /v1.${hint}`;
  }
  if (status === 429) return "Check the account's quota, or set a concurrency limit in the model node.";
  if (/support.* tool|tool.* support|tool.choice/i.test(cause)) {
    return 'Choose a model that can call tools, or switch off memory tools, recall and tools in the agent.';
  }
  if (TOO_LONG.test(cause)) return 'Lower the prompt limit in the model node.';
  return status >= 500 ? 'Check the model server, or try again later.' : 'Check the settings of the model node.';
}

/** Names the cause and the remedy. Servers repeat the key in their errors, so it is taken out. */
export function toModelError(error: unknown, settings: ModelSettings): AgentError {
  const failure = lastTry(error);
  const text = messageOf(failure);
  const withoutKey = settings.apiKey ? text.replaceAll(settings.apiKey, '[redacted]') : text;
  const cause = headOf(maskSecrets(withoutKey), MAX_CAUSE_CHARS).trim().replace(/\.$/, '');
  const subject = `The model "${settings.model}" at ${new URL(settings.baseUrl).host}`;
  const status = APICallError.isInstance(failure) ? failure.statusCode : 200;
  const message =
    status === undefined
      ? `${subject} cannot be reached: ${cause}. Check the base URL and that the server is running.`
      : status < 400
        ? `${subject} sent a broken answer: ${cause}. Check the base URL and the model server, and try again.`
        : `${subject} answered with status ${status}: ${cause}. ${remedyFor(status, cause, settings)}`;
  const isTooLong = status === 413 || (status === 400 && TOO_LONG.test(cause));
  return new (isTooLong ? PromptTooLongError : AgentError)('model-error', message);
}
