import type { LanguageModel } from 'ai';
import { AgentError } from '../common/agent-error';
import { mayLackSchemaSupport, toModelError } from './model-error';
import { ModelGate } from './model-gate';
import type { ModelAnswer, ModelCall, ModelSettings } from './model-types';
import { languageModelOf } from './provider';
import { requestModel } from './request-model';

/** One configured model. Its failures are `model-error` or `timeout`, or the reason of the caller's signal. */
export class Model {
  readonly name: string;
  readonly maxPromptChars: number;
  readonly concurrency: number;
  // Truly private, so that no dump of a node shows the key.
  readonly #settings: ModelSettings;
  readonly #languageModel: LanguageModel;
  private readonly gate: ModelGate;
  private readonly refusedSchemas = new WeakSet<object>();

  constructor(settings: ModelSettings) {
    this.name = settings.model;
    this.maxPromptChars = settings.maxPromptChars;
    this.concurrency = settings.concurrency;
    this.#settings = settings;
    this.#languageModel = languageModelOf(settings);
    this.gate = new ModelGate(settings.concurrency);
  }

  call(call: ModelCall): Promise<ModelAnswer> {
    return this.gate.run(call.background === true, call.signal, async (controller) => {
      const timer = setTimeout(() => controller.abort(this.timeoutError(call.timeoutMs)), call.timeoutMs);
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

  private timeoutError(timeoutMs: number): AgentError {
    return new AgentError(
      'timeout',
      `The model "${this.name}" did not answer within ${timeoutMs / 1000} s. Check the model server, or raise the agent's timeout.`,
    );
  }
}
