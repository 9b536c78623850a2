import { isRecord, type JsonObject } from '../../common/json';
import type { ModelPart } from '../../common/model-output';
import { maskSecrets } from '../../common/secrets';
import type { Prompt } from './provider-types';

const WRITTEN_FIELDS = ['text', 'summary'];

/** OpenRouter's `reasoning_details`, which must go back with the tool calls that they came with. */
export class ReasoningDetails {
  private readonly blocks: JsonObject[] = [];

  addWhole(details: unknown): void {
    if (Array.isArray(details)) this.blocks.push(...(details.filter(isRecord) as JsonObject[]));
  }

  /** A stream sends a block in fragments, the last with only the signature, which is valid for the whole text alone. */
  addFragments(details: unknown): void {
    if (!Array.isArray(details)) return;
    for (const fragment of details.filter(isRecord) as JsonObject[]) {
      const last = this.blocks.at(-1);
      const goesOn = last && last.type === fragment.type && last.index === fragment.index && !('data' in fragment);
      if (!goesOn) {
        this.blocks.push({ ...fragment });
        continue;
      }
      for (const [field, value] of Object.entries(fragment)) {
        if (WRITTEN_FIELDS.includes(field)) last[field] = `${last[field] ?? ''}${value ?? ''}`;
        else last[field] ||= value;
      }
    }
  }

  /** A provider's own fields are stored as they are, so secrets in their text are masked here. */
  asParts(): ModelPart[] {
    if (this.blocks.length === 0) return [];
    for (const block of this.blocks) {
      for (const field of WRITTEN_FIELDS) {
        const text = block[field];
        if (typeof text === 'string') block[field] = maskSecrets(text);
      }
    }
    return [{ type: 'reasoning', text: '', providerOptions: { openrouter: { details: this.blocks } } }];
  }
}

export function withReasoningDetails(prompt: Prompt): Prompt {
  return prompt.map((message) => {
    if (message.role !== 'assistant') return message;
    const details = message.content.find((part) => part.providerOptions?.openrouter)?.providerOptions?.openrouter;
    if (!details) return message;
    return { ...message, providerOptions: { openaiCompatible: { reasoning_details: details.details } } };
  });
}
