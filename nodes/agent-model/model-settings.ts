import type { ModelSettings } from '../../lib/model/model-types';
import { type ConfigReader, invalidConfig } from '../common/config-reader';
import { baseUrlOf, DEFAULT_URLS, type UrlProblem, urlProblemOf } from './base-url';
import type { MODEL_PROPERTIES } from './properties';

const URL_PROBLEMS: Record<UrlProblem, string> = {
  noUrl: 'is blank. Enter the address of the server, which must start with http:// or https://.',
  url: 'must start with http:// or https://, as in http://localhost:11434/v1.',
  slash: 'needs a slash after its port, as in http://localhost:8080/v1.',
  port: 'has a port that is not a number from 1 to 65535.',
  host: 'has no valid host name. Look for a space or a stray character.',
  secretInUrl: 'may hold no user, password or query. Put the key in the API key field.',
};

export function readBaseUrl(config: ConfigReader<typeof MODEL_PROPERTIES>): string {
  const [provider, text] = [config.choice('provider'), config.text('baseUrl')];
  const problem = urlProblemOf(provider, text);
  if (problem) throw invalidConfig(`The model's "baseUrl" ${URL_PROBLEMS[problem]}`);
  return baseUrlOf(provider, text);
}

/** A space at the end of a field cannot be seen, so it is supplied here. */
function prefixOf(text: string): string {
  return text && `${text} `;
}

export function readModelSettings(config: ConfigReader<typeof MODEL_PROPERTIES>, key = ''): ModelSettings {
  const provider = config.choice('provider');
  const baseUrl = readBaseUrl(config);
  const model = config.text('model');
  const apiKey = key.trim();
  if (!model) throw invalidConfig('The model node has no "model". Enter the name that the provider uses for it.');
  if (!apiKey && (baseUrl === DEFAULT_URLS.openai || baseUrl === DEFAULT_URLS.anthropic)) {
    const company = baseUrl === DEFAULT_URLS.openai ? 'OpenAI' : 'Anthropic';
    throw invalidConfig(`${company} needs an API key. Enter it in the model node.`);
  }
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
