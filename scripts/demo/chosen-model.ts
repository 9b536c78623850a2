const OPENAI_URL = 'https://api.openai.com/v1';

export interface DemoModel {
  baseUrl: string;
  name: string;
  apiKey?: string;
}

/** The real model that the environment selects, if it selects one. */
export function chosenModel(env: NodeJS.ProcessEnv): DemoModel | undefined {
  const [baseUrl, name, apiKey] = [env.AGENT_BASE_URL, env.AGENT_MODEL, env.AGENT_API_KEY].map(
    (value) => value?.trim() || undefined,
  );
  if (!baseUrl && !name && !apiKey) return undefined;
  if (!name) throw new Error('Set AGENT_MODEL to the name of the model as well, such as llama3.2.');
  if (!baseUrl && !apiKey) {
    throw new Error(
      'Set AGENT_BASE_URL as well, such as http://127.0.0.1:11434/v1 for Ollama, or AGENT_API_KEY for OpenAI.',
    );
  }
  if (baseUrl && !/^https?:\/\/\S+$/i.test(baseUrl)) {
    throw new Error('AGENT_BASE_URL must start with http:// or https://, as in http://127.0.0.1:11434/v1.');
  }
  return { baseUrl: baseUrl ?? OPENAI_URL, name, apiKey };
}
