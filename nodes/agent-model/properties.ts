import { choice, flag, jsonObject, number, proposing, text } from '../common/property-table';

export const MODEL_PROPERTIES = {
  name: text(),
  provider: choice('openai', 'openai-compatible', 'ollama', 'anthropic'),
  baseUrl: text(),
  model: text(),
  temperature: number('', { min: 0 }),
  maxOutputTokens: number('', { min: 1, whole: true }),
  maxPromptChars: number(400_000, { min: 1, whole: true }),
  contextTokens: number('', { min: 256, whole: true }),
  promptCache: proposing(flag(false), true),
  queryPrefix: text(),
  documentPrefix: text(),
  concurrency: number(0, { min: 0, whole: true }),
  extraBody: jsonObject(),
};
