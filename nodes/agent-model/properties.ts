import { choice, jsonObject, number, text } from '../common/property-table';

export const MODEL_PROPERTIES = {
  name: text(),
  provider: choice('openai', 'openai-compatible'),
  baseUrl: text(),
  model: text(),
  temperature: number('', { min: 0 }),
  maxOutputTokens: number('', { min: 1, whole: true }),
  maxPromptChars: number(400_000, { min: 1, whole: true }),
  concurrency: number(0, { min: 0, whole: true }),
  extraBody: jsonObject(),
};
