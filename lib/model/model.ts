import type { LanguageModel } from 'ai';
import type { JsonObject } from '../common/json';
import { mayLackSchemaSupport, toModelError } from './failures/sdk-failure';
import { RAISE_CONTEXT, timeoutError } from './failures/wording';
import { Connection } from './http/connection';
import { ModelGate } from './model-gate';
import type { ModelAnswer, ModelCall, ModelSettings, PostOptions } from './model-types';
import { PromptGauge } from './prompt-gauge';
import { languageModelOf } from './provider';
import { requestModel } from './request-model';

/** One configured model. Its failures are `model-error` or `timeout`, or the reason of the caller's signal. */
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
  readonly #languageModel: LanguageModel;
  private readonly connection: Connection;
  private readonly gauge: PromptGauge;
  private readonly gate: ModelGate;
  private readonly refusedSchemas = new WeakSet<object>();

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
    this.#languageModel = languageModelOf(settings);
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

  /** One try at another route under the base URL, such as `/embeddings`. JSON gets the extra body too. */
  async post(path: string, body: JsonObject | FormData, { timeoutMs, signal }: PostOptions): Promise<unknown> {
    const { baseUrl, extraBody } = this.#settings;
    const timeout = AbortSignal.timeout(timeoutMs);
    try {
      return await this.connection.json(baseUrl + path, {
        body: body instanceof FormData ? body : JSON.stringify({ ...body, ...extraBody }),
        signal: signal ? AbortSignal.any([signal, timeout]) : timeout,
      });
    } catch (error) {
      throw error === timeout.reason ? timeoutError(timeoutMs, this.#settings) : error;
    }
  }

  call(call: ModelCall): Promise<ModelAnswer> {
    return this.gate.run(call.background === true, call.signal, async (controller) => {
      const timer = setTimeout(() => controller.abort(timeoutError(call.timeoutMs, this.#settings)), call.timeoutMs);
      try {
        return await this.request({ ...call, signal: controller.signal });
      } catch (error) {
        controller.signal.throwIfAborted();
        throw toModelError(error, this.#settings);
      } finally {
        clearTimeout(timer);
      }
    });
  }

  private async request(call: ModelCall): Promise<ModelAnswer> {
    const send = (format: ModelCall['format']): Promise<ModelAnswer> =>
      requestModel(this.#languageModel, this.#settings, { ...call, format });
    const { format, tools = [] } = call;
    // Local servers enforce a schema with a grammar, which leaves the model no way to call a tool.
    const blocksTools = tools.length > 0 && this.#settings.provider !== 'openai';
    if (!format || blocksTools || this.refusedSchemas.has(format.schema)) return send(undefined);
    try {
      return await send(format);
    } catch (error) {
      if (!mayLackSchemaSupport(error)) throw error;
      const answer = await send(undefined);
      this.refusedSchemas.add(format.schema);
      return answer;
    }
  }
}
