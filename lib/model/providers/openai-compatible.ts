import { createOpenAICompatible } from '@ai-sdk/openai-compatible';
import { isRecord } from '../../common/json';
import { reportedFailure } from '../failures/refusal';
import type { ModelSettings } from '../model-types';
import { isStrictSchema } from '../strict-schema';
import type { ProviderFactory, SdkModel } from './provider-types';
import { ReasoningDetails, withReasoningDetails } from './reasoning-details';
import { exchangeWithSdk } from './sdk-exchange';
import { sdkConnection } from './sdk-fetch';

/** The message of an answer, or the delta of a stream's event. OpenRouter puts a late error beside it. */
function messageIn({ choices }: Record<string, unknown>, settings: ModelSettings): Record<string, unknown> {
  const choice: unknown = Array.isArray(choices) ? choices[0] : undefined;
  if (!isRecord(choice)) return {};
  if (choice.error) throw reportedFailure({ error: choice.error }, settings);
  const message = choice.message ?? choice.delta;
  return isRecord(message) ? message : {};
}

/** Some servers give arguments as an object, or none for a tool that has no parameters. */
function writeArgumentsAsText(calls: unknown): void {
  for (const call of Array.isArray(calls) ? calls : []) {
    const called: unknown = isRecord(call) && call.function;
    if (isRecord(called) && typeof called.arguments !== 'string') {
      called.arguments = JSON.stringify(called.arguments ?? {});
    }
  }
}

export const createProvider: ProviderFactory = (settings, connection) => {
  // An SDK model is costly to build, so calls share one, and each is known by its own signal.
  const detailsByCall = new WeakMap<AbortSignal, ReasoningDetails>();
  function mend(body: Record<string, unknown>, signal: AbortSignal | undefined): void {
    const message = messageIn(body, settings);
    if (signal) detailsByCall.get(signal)?.addWhole(message.reasoning_details);
    writeArgumentsAsText(message.tool_calls);
  }
  const modelFor = (streams: boolean): SdkModel =>
    createOpenAICompatible({
      ...sdkConnection(settings, connection, { streams, mend }),
      // The SDK files Gemini's thought signatures under the provider's name, but sends back only those under "google".
      name: 'google',
      includeUsage: true,
      supportsStructuredOutputs: true,
    }).chatModel(settings.model);
  const [whole, streaming] = [modelFor(false), modelFor(true)];

  return async (call) => {
    const details = new ReasoningDetails();
    detailsByCall.set(call.signal, details);
    const answer = await exchangeWithSdk({
      model: call.onText ? streaming : whole,
      settings,
      call: { ...call, prompt: withReasoningDetails(call.prompt) },
      providerOptions: call.format && { openaiCompatible: { strictJsonSchema: isStrictSchema(call.format.schema) } },
      onEvent: (event) => details.addFragments(messageIn(event, settings).reasoning_details),
    });
    return { ...answer, parts: [...details.asParts(), ...answer.parts] };
  };
};
