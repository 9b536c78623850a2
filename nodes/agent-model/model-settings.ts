import type { ModelSettings } from '../../lib/model/model-types';
import { type ConfigReader, invalidConfig } from '../common/config-reader';
import { MODEL_PROPERTIES } from './properties';

const OPENAI_URL = 'https://api.openai.com/v1';

function readBaseUrl(config: ConfigReader<typeof MODEL_PROPERTIES>, provider: ModelSettings['provider']): string {
  const text = config.text('baseUrl') || (provider === 'openai' ? OPENAI_URL : '');
  const url = URL.canParse(text) ? new URL(text) : undefined;
  if (url?.protocol !== 'http:' && url?.protocol !== 'https:') {
    throw invalidConfig('The model\'s "baseUrl" must start with http:// or https://, as in http://localhost:11434/v1.');
  }
  if (url.username || url.password || url.search) {
    throw invalidConfig(
      'The model\'s "baseUrl" may hold no user, password or query. Put the key in the API key field.',
    );
  }
  // People paste the whole endpoint from a provider's page.
  return url.origin + url.pathname.replace(/(\/chat\/completions|\/responses)?\/*$/, '');
}

/** A space at the end of a field cannot be seen, so it is supplied here. */
function prefixOf(text: string): string {
  return text && `${text} `;
}

export function readModelSettings(config: ConfigReader<typeof MODEL_PROPERTIES>, key = ''): ModelSettings {
  const provider = config.choice('provider');
  const baseUrl = readBaseUrl(config, provider);
  const model = config.text('model');
  const apiKey = key.trim();
  if (!model) throw invalidConfig('The model node has no "model". Enter the name that the provider uses for it.');
  if (!apiKey && baseUrl === OPENAI_URL) throw invalidConfig('OpenAI needs an API key. Enter it in the model node.');
  if (/[^\x20-\x7e]/.test(apiKey))
    throw invalidConfig('The API key has a line break or an invisible character in it. Paste it again.');
  return {
    provider,
    baseUrl,
    model,
    apiKey,
    temperature: config.number('temperature'),
    maxOutputTokens: config.number('maxOutputTokens'),
    maxPromptChars: config.number('maxPromptChars'),
    contextTokens: config.number('contextTokens'),
    promptCache: config.flag('promptCache'),
    queryPrefix: prefixOf(config.text('queryPrefix')),
    documentPrefix: prefixOf(config.text('documentPrefix')),
    concurrency: config.number('concurrency'),
    extraBody: config.jsonObject('extraBody') ?? {},
  };
}
