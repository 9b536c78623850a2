import type { Json } from '../common/json';
import type { ModelPart } from '../common/model-output';
import { reportedFailure } from './failures/refusal';
import { filteredAnswer } from './failures/wording';
import type { FinishReason, ModelAnswer, ModelSettings } from './model-types';
import type { ProviderAnswer } from './providers/provider-types';
import { withoutReasoning } from './reasoning-filter';

/** How models write "no arguments". */
const NO_ARGUMENTS = /^\s*(?:null|none|undefined|\[\s*\]|""|"null"|"\{\}")?\s*$/i;

/** Text that is not JSON is kept, so that the model can be told what it wrote. */
function argumentsOf(text: string): Json {
  if (NO_ARGUMENTS.test(text)) return {};
  try {
    return JSON.parse(text) as Json;
  } catch {
    return text;
  }
}

function partsOf(parts: ModelPart[]): ModelPart[] {
  const callIds = new Set<string>();
  return parts.flatMap((part): ModelPart[] => {
    if (part.type === 'reasoning') return [part];
    if (part.type !== 'tool-call') {
      const text = withoutReasoning(part.text);
      return text ? [{ ...part, text }] : [];
    }
    // Some local servers give every call the same id.
    let toolCallId = part.toolCallId || 'call';
    while (callIds.has(toolCallId)) toolCallId += callIds.size;
    callIds.add(toolCallId);
    return [{ ...part, toolCallId, input: argumentsOf(String(part.input)) }];
  });
}

/** Throws for a reason that makes the text no answer. The SDK knows only the usual words for each. */
function finishReasonOf({ finish, parts }: ProviderAnswer, settings: ModelSettings): FinishReason {
  const { unified, raw = unified } = finish;
  const account = `it stopped with the reason "${raw}"`;
  if (unified === 'content-filter' || /content_filter|safety|prohibited|recitation|sensitive/i.test(raw)) {
    throw filteredAnswer(account, settings);
  }
  if (unified === 'error' || /error|malformed|abort|insufficient_system/i.test(raw)) {
    throw reportedFailure({ message: account }, settings);
  }
  if (unified === 'length' || /length|max_tokens/i.test(raw)) return 'length';
  if (parts.some(({ type }) => type === 'tool-call')) return 'tool-calls';
  return unified === 'stop' ? 'stop' : 'other';
}

/** What is the same for every provider's answer. */
export function readAnswer(
  answer: ProviderAnswer,
  settings: ModelSettings,
): Omit<ModelAnswer, 'warnings' | 'durationMs'> {
  const finishReason = finishReasonOf(answer, settings);
  const { input, output, cached } = answer.tokens;
  return {
    text: withoutReasoning(answer.parts.map((part) => (part.type === 'text' ? part.text : '')).join('')),
    parts: partsOf(answer.parts),
    finishReason,
    cutOff: finishReason === 'length',
    usage: { inputTokens: input, outputTokens: output, totalTokens: input + output },
    cachedTokens: cached,
  };
}
