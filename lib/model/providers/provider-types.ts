import type { LanguageModel } from 'ai';
import type { ModelPart } from '../../common/model-output';
import type { Connection } from '../http/connection';
import type { ModelCall, ModelSettings } from '../model-types';

/** The AI SDK's interface to a provider. It is called directly: the tool loop, retries and checks are ours. */
export type SdkModel = Extract<LanguageModel, { specificationVersion: 'v3' }>;
export type SdkOptions = Parameters<SdkModel['doGenerate']>[0];
export type Prompt = SdkOptions['prompt'];
export type PromptMessage = Prompt[number];

export interface ProviderCall extends Pick<
  ModelCall,
  'format' | 'signal' | 'onText' | 'stableMessages' | 'mustCallTool'
> {
  /** The system message, if there is one, and then the call's messages. */
  prompt: Prompt;
  tools: NonNullable<ModelCall['tools']>;
}

export interface ProviderAnswer {
  /** The `input` of a tool call is still its JSON text, and text may still hold reasoning tags. */
  parts: ModelPart[];
  finish: { unified: string; raw?: string };
  /** `input` includes `cached`. */
  tokens: { input: number; output: number; cached: number };
}

export type Provider = (call: ProviderCall) => Promise<ProviderAnswer>;

export type ProviderFactory = (settings: ModelSettings, connection: Connection) => Provider;
