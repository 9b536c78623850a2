import type { Json, JsonObject } from './json';

export interface Usage {
  inputTokens: number;
  outputTokens: number;
  totalTokens: number;
}

/** A piece of a model's answer. `providerOptions` holds the provider's own fields, such as reasoning signatures. */
export type ModelPart = (
  | { type: 'text' | 'reasoning'; text: string }
  | { type: 'tool-call'; toolCallId: string; toolName: string; input: Json }
) & { providerOptions?: Record<string, JsonObject> };
