import type { ModelMessage } from 'ai';
import type { JsonObject } from '../common/json';
import type { ModelPart, Usage } from '../common/model-output';

export interface ModelSettings {
  provider: 'openai' | 'openai-compatible' | 'ollama' | 'anthropic';
  baseUrl: string;
  model: string;
  apiKey: string;
  temperature?: number;
  maxOutputTokens?: number;
  maxPromptChars: number;
  contextTokens?: number;
  promptCache: boolean;
  queryPrefix: string;
  documentPrefix: string;
  /** 0 is unlimited. */
  concurrency: number;
  extraBody: JsonObject;
}

export interface ToolDefinition {
  name: string;
  description: string;
  schema: object;
}

export interface ModelCall {
  system: string;
  messages: ModelMessage[];
  tools?: ToolDefinition[];
  /** Where the server can enforce it. */
  mustCallTool?: boolean;
  /** Asks for JSON where the server can enforce it. The prompt must ask too, and the caller checks the answer. */
  format?: { name: string; schema: object };
  /** Background calls give way to turns, and are retried by their job instead of here. */
  background?: boolean;
  /** False makes one try, for a caller that has another model to turn to. */
  retries?: boolean;
  /** How many leading messages will be the same in the next turn, and so are worth caching. */
  stableMessages?: number;
  timeoutMs: number;
  signal: AbortSignal;
  /** Makes the call a stream. */
  onText?: (piece: string) => void;
}

export interface PostOptions {
  timeoutMs: number;
  signal?: AbortSignal;
}

export type FinishReason = 'stop' | 'length' | 'tool-calls' | 'other';

export interface ModelAnswer {
  /** Without reasoning. */
  text: string;
  /** The whole answer, to be sent back with the results of its tool calls. */
  parts: ModelPart[];
  /** The model stopped at its token limit. */
  cutOff: boolean;
  finishReason: FinishReason;
  /** For the flow's author, such as that the server cut the prompt. */
  warnings: string[];
  usage: Usage;
  /** The part of `usage.inputTokens` that the server had cached. */
  cachedTokens: number;
  durationMs: number;
}
