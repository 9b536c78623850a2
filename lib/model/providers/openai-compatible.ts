import { createOpenAICompatible } from '@ai-sdk/openai-compatible';
import { isRecord } from '../../common/json';
import { reportedFailure } from '../failures/refusal';
import type { ModelSettings } from '../model-types';
import { isStrictSchema } from '../strict-schema';
import type { ProviderFactory } from './provider-types';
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

export const createProvider: ProviderFactory = (settings, connection) => async (call) => {
  const details = new ReasoningDetails();
  function mend(body: Record<string, unknown>): void {
    const message = messageIn(body, settings);
    details.addWhole(message.reasoning_details);
    writeArgumentsAsText(message.tool_calls);
  }
  const model = createOpenAICompatible({
    ...sdkConnection(settings, connection, { streams: call.onText !== undefined, mend }),
    // The SDK files Gemini's thought signatures under the provider's name, but sends back only those under "google".
    name: 'google',
    includeUsage: true,
    supportsStructuredOutputs: true,
  }).chatModel(settings.model);
  const answer = await exchangeWithSdk({
    model,
    settings,
    call: { ...call, prompt: withReasoningDetails(call.prompt) },
    providerOptions: call.format && { openaiCompatible: { strictJsonSchema: isStrictSchema(call.format.schema) } },
    onEvent: (event) => details.addFragments(messageIn(event, settings).reasoning_details),
  });
  return { ...answer, parts: [...details.asParts(), ...answer.parts] };
};
