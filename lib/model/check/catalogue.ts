import { isRecord } from '../../common/json';
import { brokenAnswer, timeoutError } from '../failures/wording';
import { Connection } from '../http/connection';
import type { ModelSettings } from '../model-types';

const TIMEOUT_MS = 10_000;
const MAX_MODELS = 2000;

/** Where vLLM, OpenRouter, Groq, Mistral and Anthropic give the context size. */
const CONTEXT_FIELDS = ['max_model_len', 'context_length', 'context_window', 'max_context_length', 'max_input_tokens'];

export interface ListedModel {
  name: string;
  contextTokens?: number;
  /** Ollama's alone, such as `completion` or `embedding`. */
  capabilities?: unknown[];
}

const firstSize = (values: unknown[]): number | undefined =>
  values.find((value): value is number => Number.isInteger(value) && Number(value) > 0);

async function ask(settings: ModelSettings, path: string, body?: object): Promise<Record<string, unknown>> {
  const signal = AbortSignal.timeout(TIMEOUT_MS);
  const request = { signal, body: body && JSON.stringify(body) };
  try {
    const answer = await new Connection(settings).json(settings.baseUrl + path, request);
    return isRecord(answer) ? answer : { data: answer };
  } catch (error) {
    throw signal.aborted ? timeoutError(TIMEOUT_MS, settings, 'Check the base URL and the network.') : error;
  }
}

export async function listModels(settings: ModelSettings): Promise<ListedModel[]> {
  const { provider } = settings;
  const path = provider === 'ollama' ? '/api/tags' : provider === 'anthropic' ? '/models?limit=1000' : '/models';
  // The list is the server's, so a failure should name no model.
  const server = { ...settings, model: '' };
  const answer = await ask(server, path);
  const entries = provider === 'ollama' ? answer.models : answer.data;
  if (!Array.isArray(entries) && entries !== null) throw brokenAnswer('it is not a list of models', server);
  return (entries ?? [])
    .slice(0, MAX_MODELS)
    .filter(isRecord)
    .map((entry) => ({
      // Gemini lists "models/x" for the model "x".
      name: String(entry.id ?? entry.name).replace(/^models\/(?=gemini|gemma)/, ''),
      contextTokens: firstSize([isRecord(entry.meta) && entry.meta.n_ctx, ...CONTEXT_FIELDS.map((it) => entry[it])]),
    }));
}

/** Ollama's list has names alone. */
export async function showOllamaModel(settings: ModelSettings): Promise<ListedModel> {
  const { capabilities, model_info: info } = await ask(settings, '/api/show', { model: settings.model });
  const sizes = Object.entries(isRecord(info) ? info : {}).filter(([key]) => /^[^.]+\.context_length$/.test(key));
  return {
    name: settings.model,
    contextTokens: firstSize(sizes.map(([, size]) => size)),
    capabilities: Array.isArray(capabilities) ? capabilities : undefined,
  };
}
