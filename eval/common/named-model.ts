export interface NamedModel {
  provider: string;
  /** Blank for the provider's own. */
  baseUrl: string;
  model: string;
  apiKey: string;
}

/** The model in `<prefix>_MODEL`, `_PROVIDER`, `_BASE_URL` and `_API_KEY`, if the environment names one. */
export function namedModel(prefix: 'AGENT' | 'JUDGE'): NamedModel | undefined {
  const read = (name: string): string => process.env[`${prefix}_${name}`]?.trim() ?? '';
  const [model, baseUrl] = [read('MODEL'), read('BASE_URL')];
  if (!model) return undefined;
  const provider = read('PROVIDER') || (baseUrl ? 'openai-compatible' : 'openai');
  return { provider, baseUrl, model, apiKey: read('API_KEY') };
}
