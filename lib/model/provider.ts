import { createOpenAI } from '@ai-sdk/openai';
import { createOpenAICompatible } from '@ai-sdk/openai-compatible';
import type { LanguageModel } from 'ai';
import { Agent, fetch as undiciFetch, type RequestInit as UndiciInit } from 'undici';
import type { JsonObject } from '../common/json';
import type { ModelSettings } from './model-types';

// The built-in fetch gives up after 300 s of silence, which a small machine can need. The agent's own time-out rules.
const dispatcher = new Agent({ headersTimeout: 0, bodyTimeout: 0 });

function fetchWith(extraBody: JsonObject): typeof fetch {
  const hasExtra = Object.keys(extraBody).length > 0;
  return (url, init) => {
    const body = hasExtra ? JSON.stringify({ ...JSON.parse(String(init?.body)), ...extraBody }) : init?.body;
    return undiciFetch(String(url), { ...init, body, dispatcher } as UndiciInit) as Promise<Response>;
  };
}

export function languageModelOf({ provider, baseUrl, model, apiKey, extraBody }: ModelSettings): LanguageModel {
  const connection = { baseURL: baseUrl, apiKey, fetch: fetchWith(extraBody) };
  if (provider === 'openai') return createOpenAI(connection).responses(model);
  return createOpenAICompatible({
    ...connection,
    // The SDK files Gemini's thought signatures under the provider's name, but sends back only those under "google".
    name: 'google',
    includeUsage: true,
    supportsStructuredOutputs: true,
  }).chatModel(model);
}

export function providerOptionsOf({ provider }: ModelSettings, strictJsonSchema: boolean): Record<string, JsonObject> {
  return provider === 'openai'
    ? { openai: { store: false, strictJsonSchema } }
    : { openaiCompatible: { strictJsonSchema } };
}
