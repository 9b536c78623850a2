import {
  generateText,
  jsonSchema,
  type JSONSchema7,
  type LanguageModel,
  Output,
  type StepResult,
  streamText,
  type ToolSet,
} from 'ai';
import type { Json } from '../common/json';
import type { ModelPart } from '../common/model-output';
import type { ModelAnswer, ModelCall, ModelSettings } from './model-types';
import { providerOptionsOf } from './provider';
import { ReasoningFilter, withoutReasoning } from './reasoning-filter';
import { isStrictSchema } from './strict-schema';

type Step = Pick<StepResult<ToolSet>, 'content' | 'text' | 'finishReason' | 'usage'>;
type SdkOptions = Parameters<typeof generateText<ToolSet>>[0] & Parameters<typeof streamText<ToolSet>>[0];

function sdkOptions(model: LanguageModel, settings: ModelSettings, call: ModelCall): SdkOptions {
  const { format, tools = [] } = call;
  // OpenAI makes a tool strict unless told otherwise; other servers may refuse the field.
  const strict = settings.provider === 'openai' ? false : undefined;
  const toolSet = tools.map(({ name, description, schema }) => [
    name,
    { description, strict, inputSchema: jsonSchema(schema as JSONSchema7) },
  ]);
  return {
    model,
    system: call.system,
    // The SDK checks `messages` against its schema, which for a long history costs more than the rest of the call.
    // Ours are built from typed events, so they go in where it does not look.
    prompt: '',
    prepareStep: () => ({ messages: call.messages }),
    tools: toolSet.length > 0 ? (Object.fromEntries(toolSet) as ToolSet) : undefined,
    // Text with a format asked for: the SDK's own parser cannot see through reasoning or prose around the JSON.
    output: format && {
      ...Output.text(),
      responseFormat: Promise.resolve({ type: 'json', name: format.name, schema: format.schema as JSONSchema7 }),
    },
    temperature: settings.temperature,
    maxOutputTokens: settings.maxOutputTokens,
    maxRetries: call.background || call.retries === false ? 0 : 2,
    abortSignal: call.signal,
    providerOptions: providerOptionsOf(settings, isStrictSchema(format?.schema)),
  };
}

async function streamStep(options: SdkOptions, onText: (piece: string) => void): Promise<Step> {
  const result = streamText({ ...options, onError: () => {} });
  const filter = new ReasoningFilter();
  const pass = (piece: string): void => (piece ? onText(piece) : undefined);
  for await (const part of result.fullStream) {
    if (part.type === 'error') throw part.error;
    if (part.type === 'text-delta') pass(filter.push(part.text));
  }
  options.abortSignal?.throwIfAborted();
  const [step] = await result.steps;
  if (!step || (step.finishReason === 'other' && step.rawFinishReason === undefined)) {
    throw new Error('the stream ended before the answer was complete');
  }
  pass(filter.end());
  return step;
}

function partsOf({ content }: Step): ModelPart[] {
  const callIds = new Set<string>();
  return content.flatMap((part): ModelPart[] => {
    if (part.type !== 'text' && part.type !== 'reasoning' && part.type !== 'tool-call') return [];
    const own = part.providerMetadata && { providerOptions: part.providerMetadata as ModelPart['providerOptions'] };
    if (part.type === 'reasoning') return [{ type: 'reasoning', text: part.text, ...own }];
    if (part.type === 'text') {
      const text = withoutReasoning(part.text);
      return text ? [{ type: 'text', text, ...own }] : [];
    }
    // Some local servers give every call the same id.
    let toolCallId = part.toolCallId || 'call';
    while (callIds.has(toolCallId)) toolCallId += callIds.size;
    callIds.add(toolCallId);
    return [{ type: 'tool-call', toolCallId, toolName: part.toolName, input: part.input as Json, ...own }];
  });
}

/** One exchange with the model. Tools are offered but never run here. */
export async function requestModel(
  model: LanguageModel,
  settings: ModelSettings,
  call: ModelCall,
): Promise<ModelAnswer> {
  const started = performance.now();
  const options = sdkOptions(model, settings, call);
  const step = call.onText ? await streamStep(options, call.onText) : await generateText(options);
  if (step.finishReason === 'error') throw new Error('the server reported an error in place of a finish');
  const { inputTokens = 0, outputTokens = 0 } = step.usage;
  return {
    text: withoutReasoning(step.text),
    parts: partsOf(step),
    cutOff: step.finishReason === 'length',
    finishReason: step.finishReason === 'content-filter' ? 'other' : step.finishReason,
    warnings: [],
    cachedTokens: step.usage.inputTokenDetails.cacheReadTokens ?? 0,
    usage: { inputTokens, outputTokens, totalTokens: inputTokens + outputTokens },
    durationMs: Math.round(performance.now() - started),
  };
}
