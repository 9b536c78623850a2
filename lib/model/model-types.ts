import type { ModelMessage } from 'ai';
import type { JsonObject } from '../common/json';
import type { ModelPart, Usage } from '../common/model-output';

export interface ModelSettings {
  provider: 'openai' | 'openai-compatible';
  baseUrl: string;
  model: string;
  apiKey: string;
  temperature?: number;
  maxOutputTokens?: number;
  maxPromptChars: number;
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
  /** Asks for JSON where the server can enforce it. The prompt must ask too, and the caller checks the answer. */
  format?: { name: string; schema: object };
  /** Background calls give way to turns, and are retried by their job instead of here. */
  background?: boolean;
  timeoutMs: number;
  signal: AbortSignal;
  /** Makes the call a stream. */
  onText?: (piece: string) => void;
}

export interface ModelAnswer {
  /** Without reasoning. */
  text: string;
  /** The whole answer, to be sent back with the results of its tool calls. */
  parts: ModelPart[];
  /** The model stopped at its token limit. */
  cutOff: boolean;
  usage: Usage;
  durationMs: number;
}
