import { randomBytes } from 'node:crypto';
import { StringDecoder } from 'node:string_decoder';
import { isRecord } from '../../common/json';
import type { ModelPart } from '../../common/model-output';
import { brokenAnswer, UNFINISHED } from '../failures/wording';
import { paced } from '../http/paced';
import { ollamaRequest } from './ollama-request';
import type { ProviderAnswer, ProviderFactory } from './provider-types';

const textIn = (value: unknown): string => (typeof value === 'string' ? value : '');
const countIn = (value: unknown): number => (typeof value === 'number' ? value : 0);

async function* linesOf(chunks: AsyncIterable<Buffer>): AsyncGenerator<string[]> {
  const decoder = new StringDecoder();
  let unfinished = '';
  for await (const chunk of chunks) {
    const lines = decoder.write(chunk).split('\n');
    lines[0] = unfinished + lines[0];
    unfinished = lines.pop()!;
    yield lines;
  }
  yield [unfinished];
}

function callsIn(calls: unknown): ModelPart[] {
  return (Array.isArray(calls) ? calls : []).filter(isRecord).map(({ id, function: called }) => ({
    type: 'tool-call',
    toolCallId: textIn(id) || `call_${randomBytes(6).toString('hex')}`,
    toolName: isRecord(called) ? textIn(called.name) : '',
    input: JSON.stringify((isRecord(called) && called.arguments) || {}),
  }));
}

/** Gathers an answer from its events. One that is not streamed is a single event. */
class OllamaAnswer {
  private text = '';
  private thinking = '';
  private readonly calls: ModelPart[] = [];
  private ending?: Record<string, unknown>;

  constructor(private readonly onText?: (piece: string) => void) {}

  add(event: unknown): void {
    if (!isRecord(event)) return;
    const { content, thinking, tool_calls: calls } = isRecord(event.message) ? event.message : {};
    this.text += textIn(content);
    this.thinking += textIn(thinking);
    this.calls.push(...callsIn(calls));
    this.onText?.(textIn(content));
    if (event.done === true) this.ending = event;
  }

  whole(): ProviderAnswer | undefined {
    if (!this.ending) return undefined;
    const { done_reason: reason, prompt_eval_count: input, eval_count: output } = this.ending;
    const reasoning: ModelPart[] = this.thinking ? [{ type: 'reasoning', text: this.thinking }] : [];
    return {
      parts: [...reasoning, { type: 'text', text: this.text }, ...this.calls],
      finish: { unified: reason === 'length' ? 'length' : 'stop', raw: textIn(reason) },
      // Ollama does not say how much it had cached.
      tokens: { input: countIn(input), output: countIn(output), cached: 0 },
    };
  }
}

/** Ollama's own API, since its OpenAI-compatible one cannot set the context size. */
export const createProvider: ProviderFactory = (settings, connection) => async (call) => {
  const url = `${settings.baseUrl}/api/chat`;
  const request = { body: JSON.stringify(ollamaRequest(call, settings)), signal: call.signal };
  const answer = new OllamaAnswer(call.onText);
  if (call.onText) {
    for await (const lines of linesOf(paced(await connection.open(url, request)))) {
      for (const line of lines) if (line.trim()) answer.add(connection.parse(line));
    }
  } else {
    answer.add(await connection.json(url, request));
  }
  const whole = answer.whole();
  if (!whole) throw brokenAnswer(call.onText ? UNFINISHED : "it does not follow Ollama's protocol", settings);
  return whole;
};
