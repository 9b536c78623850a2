import { setTimeout as delay } from 'node:timers/promises';
import type { JsonObject } from '../common/json';
import { cutWarning, RAISE_CONTEXT, timeoutError } from './failures/wording';
import { promptOf } from './history/sdk-prompt';
import { Connection } from './http/connection';
import { ModelError } from './model-error';
import { ModelGate } from './model-gate';
import type { ModelAnswer, ModelCall, ModelSettings, PostOptions } from './model-types';
import { Negotiator } from './negotiator';
import { PromptGauge } from './prompt-gauge';
import { type PromptSize, sizeOf, wasCut } from './prompt-size';
import { loadProvider } from './providers/load-provider';
import type { Provider } from './providers/provider-types';
import { readAnswer } from './read-answer';
import { retryWait } from './retry-wait';
import { TextStream } from './text-stream';

/** One configured model. Its failures are a `ModelError`, or the reason of the caller's signal. */
export class Model {
  readonly name: string;
  readonly provider: ModelSettings['provider'];
  readonly promptCache: boolean;
  /** What an embedding model wants before a question, and before a stored text. */
  readonly queryPrefix: string;
  readonly documentPrefix: string;
  readonly maxPromptChars: number;
  readonly concurrency: number;
  // Truly private, so that no dump of a node shows the key.
  readonly #settings: ModelSettings;
  private readonly connection: Connection;
  private readonly gauge: PromptGauge;
  private readonly gate: ModelGate;
  private readonly negotiator: Negotiator;
  private loaded?: Promise<Provider>;

  constructor(settings: ModelSettings) {
    this.name = settings.model;
    this.provider = settings.provider;
    this.promptCache = settings.promptCache;
    this.queryPrefix = settings.queryPrefix;
    this.documentPrefix = settings.documentPrefix;
    this.connection = new Connection(settings);
    this.gauge = new PromptGauge(settings);
    this.maxPromptChars = settings.maxPromptChars;
    this.concurrency = settings.concurrency;
    this.#settings = settings;
    this.negotiator = new Negotiator(settings);
    this.gate = new ModelGate(settings.concurrency);
  }

  /** How long a prompt may be, with its tool and format schemas. It follows the server's own token counts. */
  get promptChars(): number {
    return Math.min(this.maxPromptChars, this.gauge.chars);
  }

  /** Which setting to change when a prompt does not fit in `promptChars`. */
  get limitRemedy(): string {
    return this.gauge.chars < this.maxPromptChars
      ? RAISE_CONTEXT
      : 'Raise the prompt limit (maxPromptChars) in the model node.';
  }

  /** One try at another route under the base URL, such as `/embeddings`. It gets the extra body too. */
  async post(path: string, body: JsonObject | FormData, { timeoutMs, signal }: PostOptions): Promise<unknown> {
    const { baseUrl, extraBody } = this.#settings;
    if (body instanceof FormData) {
      for (const [name, value] of Object.entries(extraBody))
        body.set(name, typeof value === 'string' ? value : JSON.stringify(value));
    }
    const timeout = AbortSignal.timeout(timeoutMs);
    try {
      return await this.connection.json(baseUrl + path, {
        body: body instanceof FormData ? body : JSON.stringify({ ...body, ...extraBody }),
        signal: signal ? AbortSignal.any([signal, timeout]) : timeout,
      });
    } catch (error) {
      throw error === timeout.reason ? timeoutError(timeoutMs, this.#settings, 'Check the model server.') : error;
    }
  }

  call(call: ModelCall): Promise<ModelAnswer> {
    return this.gate.run(call.background === true, call.signal, async (controller) => {
      const timer = setTimeout(() => controller.abort(timeoutError(call.timeoutMs, this.#settings)), call.timeoutMs);
      try {
        return await this.request({ ...call, signal: controller.signal });
      } catch (error) {
        controller.signal.throwIfAborted();
        // Closes the connection of an answer that was given up halfway.
        controller.abort(error);
        throw error;
      } finally {
        clearTimeout(timer);
      }
    });
  }

  /** One exchange with the model, tried again where that may help. Tools are offered but never run here. */
  private async request(call: ModelCall): Promise<ModelAnswer> {
    const started = performance.now();
    const provider = await (this.loaded ??= loadProvider(this.#settings, this.connection));
    const { tools = [], format, signal, stableMessages, mustCallTool } = call;
    const request = { prompt: promptOf(call), tools, format, signal, stableMessages, mustCallTool };
    const size = sizeOf(request);
    const mayRetry = !call.background && call.retries !== false;
    for (let retries = 0; ; retries++) {
      const stream = call.onText && new TextStream(call.onText);
      try {
        const onText = stream && ((piece: string): void => stream.push(piece));
        const answer = readAnswer(await this.negotiator.send(provider, { ...request, onText }), this.#settings);
        stream?.end();
        const warnings = this.weigh(size, answer.usage.inputTokens);
        return { ...answer, warnings, durationMs: Math.round(performance.now() - started) };
      } catch (error) {
        stream?.stop();
        if (error instanceof ModelError && error.kind === 'overflow') this.gauge.overflowed(size.chars);
        const wait = retryWait(error, retries, started + call.timeoutMs - performance.now());
        if (!mayRetry || stream?.hasShown || wait === undefined) throw error;
        await delay(wait, undefined, { signal });
      }
    }
  }

  /** Learns from the server's count of a prompt, and returns the warnings that it calls for. */
  private weigh(size: PromptSize, tokens: number): string[] {
    if (wasCut(size, tokens)) return [cutWarning(this.#settings)];
    if (!size.hasFiles) this.gauge.measure(size.chars, tokens);
    return [];
  }
}
