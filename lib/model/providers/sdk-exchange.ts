import { isRecord } from '../../common/json';
import type { ModelPart } from '../../common/model-output';
import { reportedFailure } from '../failures/refusal';
import { brokenAnswer, UNFINISHED } from '../failures/wording';
import { ModelError } from '../model-error';
import type { ModelSettings } from '../model-types';
import type { ProviderAnswer, ProviderCall, SdkModel, SdkOptions } from './provider-types';

type Whole = Awaited<ReturnType<SdkModel['doGenerate']>>;
type Result = Pick<Whole, 'content' | 'finishReason' | 'usage'>;
type Written = Extract<Whole['content'][number], { type: 'text' | 'reasoning' }>;

export interface SdkExchange {
  model: SdkModel;
  settings: ModelSettings;
  call: ProviderCall;
  providerOptions: SdkOptions['providerOptions'];
  strictTools?: boolean;
  /** Sees each event of a stream as the server sent it. */
  onEvent?(event: Record<string, unknown>): void;
}

function optionsOf({ settings, call, providerOptions, strictTools: strict }: SdkExchange): SdkOptions {
  const { prompt, tools, format, signal } = call;
  return {
    prompt,
    ...(tools.length > 0 && {
      tools: tools.map(({ name, description, schema }) => ({
        type: 'function',
        name,
        description,
        strict,
        inputSchema: schema,
      })),
      toolChoice: { type: call.mustCallTool ? 'required' : 'auto' },
    }),
    responseFormat: format && { type: 'json', ...format },
    temperature: settings.temperature,
    maxOutputTokens: settings.maxOutputTokens,
    abortSignal: signal,
    providerOptions,
  };
}

function errorIn(event: Record<string, unknown>): unknown {
  if (event.type === 'error') return event;
  return isRecord(event.response) ? event.response.error : event.error;
}

async function readStream(exchange: SdkExchange, onText: (piece: string) => void): Promise<Result> {
  const { model, settings, onEvent } = exchange;
  const { stream } = await model.doStream({ ...optionsOf(exchange), includeRawChunks: true });
  const content: Result['content'] = [];
  const written = new Map<string, Written>();

  function write(type: Written['type'], id: string, delta: string, metadata: Written['providerMetadata']): void {
    let part = written.get(type + id);
    if (!part) {
      part = { type, text: '' } as Written;
      written.set(type + id, part);
      content.push(part);
    }
    part.text += delta;
    part.providerMetadata = metadata ?? part.providerMetadata;
  }

  let ending: Omit<Result, 'content'> | undefined;
  for await (const event of stream) {
    switch (event.type) {
      case 'raw': {
        if (!isRecord(event.rawValue)) break;
        const error = errorIn(event.rawValue);
        if (error) throw reportedFailure({ error }, settings);
        onEvent?.(event.rawValue);
        break;
      }
      case 'text-delta':
        write('text', event.id, event.delta, event.providerMetadata);
        onText(event.delta);
        break;
      case 'reasoning-delta':
        write('reasoning', event.id, event.delta, event.providerMetadata);
        break;
      case 'text-start':
      case 'text-end':
        write('text', event.id, '', event.providerMetadata);
        break;
      case 'reasoning-start':
      case 'reasoning-end':
        write('reasoning', event.id, '', event.providerMetadata);
        break;
      case 'tool-call':
        content.push(event);
        break;
      case 'finish':
        ending = event;
        break;
      case 'error':
        throw event.error instanceof Error ? event.error : reportedFailure({ error: event.error }, settings);
    }
  }
  const isWhole = ending && (ending.finishReason.unified !== 'other' || ending.finishReason.raw !== undefined);
  if (!ending || !isWhole) throw brokenAnswer(UNFINISHED, settings);
  return { ...ending, content };
}

function answerOf({ content, finishReason, usage: { inputTokens, outputTokens } }: Result): ProviderAnswer {
  const parts = content.flatMap((part): ModelPart[] => {
    if (part.type !== 'text' && part.type !== 'reasoning' && part.type !== 'tool-call') return [];
    const own = part.providerMetadata && { providerOptions: part.providerMetadata as ModelPart['providerOptions'] };
    if (part.type !== 'tool-call') return [{ type: part.type, text: part.text, ...own }];
    return [{ type: 'tool-call', toolCallId: part.toolCallId, toolName: part.toolName, input: part.input, ...own }];
  });
  const tokens = { input: inputTokens.total ?? 0, output: outputTokens.total ?? 0, cached: inputTokens.cacheRead ?? 0 };
  return { parts, finish: finishReason, tokens };
}

/** The SDK's own errors are about what it could not read. Any other error is ours, and passes untouched. */
function failureOf(error: unknown, settings: ModelSettings): unknown {
  if (!(error instanceof Error) || !error.name.startsWith('AI_')) return error;
  for (let cause = error.cause; cause instanceof Error; cause = cause.cause) {
    if (cause instanceof ModelError) return cause;
  }
  const { statusCode = 200, responseBody } = error as { statusCode?: number; responseBody?: string };
  if (statusCode >= 400) return reportedFailure(responseBody ?? error.message, settings);
  if (error.name === 'AI_UnsupportedFunctionalityError') {
    const message = `The model "${settings.model}" cannot be sent this request: ${error.message}`;
    return new ModelError('refused', message, { brief: 'request not supported' });
  }
  // These quote the whole answer, which may hold what a user said.
  const quotesAnswer = error.name === 'AI_TypeValidationError' || error.name === 'AI_JSONParseError';
  return brokenAnswer(quotesAnswer ? "it does not follow the provider's protocol" : error.message, settings);
}

export async function exchangeWithSdk(exchange: SdkExchange): Promise<ProviderAnswer> {
  const { model, call, settings } = exchange;
  try {
    return answerOf(await (call.onText ? readStream(exchange, call.onText) : model.doGenerate(optionsOf(exchange))));
  } catch (error) {
    throw failureOf(error, settings);
  }
}
