import { MASK, maskSecrets } from '../../common/secrets';
import { headOf } from '../../common/text';
import { ModelError } from '../model-error';
import type { ModelSettings } from '../model-types';

const MAX_CAUSE_CHARS = 500;

/** A shorter key is a placeholder, and may be a part of any word. */
const MIN_SECRET_CHARS = 8;

export const UNFINISHED = 'the stream ended before the answer was complete';

function withoutKey(text: string, key: string): string {
  if (key.length >= MIN_SECRET_CHARS) return text.replaceAll(key, MASK);
  if (key === '') return text;
  const escaped = key.replace(/\W/g, '\\$&');
  return text.replace(new RegExp(`(?<![\\p{L}\\p{N}])${escaped}(?![\\p{L}\\p{N}])`, 'gu'), MASK);
}

/** A server's words, fit to stand in a sentence. Servers repeat the key in their errors, so it is taken out. */
export function quoted(text: string, { apiKey }: ModelSettings): string {
  const safe = headOf(maskSecrets(withoutKey(text, apiKey)), MAX_CAUSE_CHARS);
  return safe.replace(/\s+/g, ' ').trim().replace(/\.$/, '');
}

/** Debug shows only the start of a message, so the brief cause comes first. */
export function sentence(brief: string, settings: ModelSettings, rest: string): string {
  const subject = settings.model ? `the model "${settings.model}"` : 'the server';
  return `${brief[0]!.toUpperCase()}${brief.slice(1)}: ${subject} at ${new URL(settings.baseUrl).host} ${rest}`;
}

export function brokenAnswer(cause: string, settings: ModelSettings): ModelError {
  const brief = 'bad answer';
  const rest = `sent a broken answer: ${quoted(cause, settings)}. Check the base URL and the model server, and try again.`;
  return new ModelError('bad-answer', sentence(brief, settings, rest), { brief });
}

export function filteredAnswer(reason: string, settings: ModelSettings): ModelError {
  const brief = 'stopped by a content filter';
  const rest = `gave no whole answer: ${quoted(reason, settings)}. Reword the message, or use another model.`;
  return new ModelError('refused', sentence(brief, settings, rest), { brief });
}

export function timeoutError(
  timeoutMs: number,
  { model }: ModelSettings,
  remedy = "Check the model server, or raise the agent's timeout.",
): ModelError {
  const subject = model ? `The model "${model}"` : 'The server';
  const message = `${subject} did not answer within ${timeoutMs / 1000} s. ${remedy}`;
  return new ModelError('timeout', message, { brief: 'model timed out' });
}

export const RAISE_CONTEXT =
  'Raise the context size (contextTokens) in the model node, as far as the model and its server allow, or send less.';

/** For a prompt that the server refused or cut. Only Ollama takes its context size from the request. */
export function overflowRemedy({ provider }: ModelSettings): string {
  if (provider === 'ollama') return RAISE_CONTEXT;
  return "Lower the prompt limit in the model node, or set its context size (contextTokens) to the server's own.";
}

export function cutWarning(settings: ModelSettings): string {
  const orOllama = settings.provider === 'openai-compatible' ? ' For Ollama, choose the provider "ollama".' : '';
  return `The model's server counted far fewer tokens than were sent, so it has cut the prompt. ${overflowRemedy(settings)}${orOllama}`;
}

export const NO_TOOLS_REMEDY =
  'Choose a model that can call tools, or switch off memory tools, recall, graph queries and tools in the agent.';
