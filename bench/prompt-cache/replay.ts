import type { RecordedCall } from './record';

export interface Reading {
  purpose: RecordedCall['purpose'];
  tokens: number;
  reused: number;
  /** Until the first token of the answer. */
  ms?: number;
}

async function post<Answer>(url: string, body: unknown): Promise<Answer> {
  const headers = { 'content-type': 'application/json', connection: 'close' };
  const response = await fetch(url, { method: 'POST', headers, body: JSON.stringify(body) });
  if (!response.ok) throw new Error(`llama.cpp answered ${response.status}: ${await response.text()}`);
  return (await response.json()) as Answer;
}

/** Has llama.cpp read each prompt and write one token, and takes its own count of what it reused. */
export async function replay(url: string, calls: RecordedCall[]): Promise<Reading[]> {
  type Answer = { usage: { prompt_tokens: number; prompt_tokens_details: { cached_tokens: number } } };
  const readings: Reading[] = [];
  for (const { purpose, body } of calls) {
    const started = performance.now();
    const { usage } = await post<Answer>(`${url}/v1/chat/completions`, { ...body, max_tokens: 1 });
    const ms = performance.now() - started;
    readings.push({ purpose, tokens: usage.prompt_tokens, reused: usage.prompt_tokens_details.cached_tokens, ms });
  }
  return readings;
}

/** Without running the model: how many first tokens each prompt shares with the one before. */
export async function countSharedTokens(url: string, calls: RecordedCall[]): Promise<Reading[]> {
  const readings: Reading[] = [];
  let previous: number[] = [];
  for (const { purpose, body } of calls) {
    const { prompt } = await post<{ prompt: string }>(`${url}/apply-template`, body);
    const { tokens } = await post<{ tokens: number[] }>(`${url}/tokenize`, { content: prompt });
    const change = tokens.findIndex((token, index) => token !== previous[index]);
    readings.push({ purpose, tokens: tokens.length, reused: change < 0 ? tokens.length : change });
    previous = tokens;
  }
  return readings;
}
