import { createAnthropic } from '@ai-sdk/anthropic';
import { withCallIds } from '../history/call-ids';
import { mapAssistantParts } from '../history/sdk-prompt';
import { isStrictSchema } from '../strict-schema';
import type { Prompt, ProviderFactory, SdkModel } from './provider-types';
import { exchangeWithSdk } from './sdk-exchange';
import { sdkConnection } from './sdk-fetch';

const CALL_ID = /^[\w-]+$/;
const CACHE_MARK = { anthropic: { cacheControl: { type: 'ephemeral' } } };

/** Anthropic caches only up to a mark. The system message has its own, which still holds when the window moves. */
function withCacheMarks(prompt: Prompt, stableMessages: number): Prompt {
  const lastStable = stableMessages - (prompt[0]?.role === 'system' ? 0 : 1);
  return prompt.map((message, index) =>
    message.role === 'system' || index === lastStable ? { ...message, providerOptions: CACHE_MARK } : message,
  );
}

/** Reasoning that Anthropic has not signed is another model's, and is refused. */
function withOwnReasoning(prompt: Prompt): Prompt {
  return mapAssistantParts(prompt, (parts) =>
    parts.filter(({ type, providerOptions }) => {
      const { signature, redactedData } = providerOptions?.anthropic ?? {};
      return type !== 'reasoning' || Boolean(signature || redactedData);
    }),
  );
}

export const createProvider: ProviderFactory = (settings, connection) => {
  const modelFor = (streams: boolean): SdkModel =>
    createAnthropic(sdkConnection(settings, connection, { streams })).messages(settings.model);
  const [whole, streaming] = [modelFor(false), modelFor(true)];
  return (call) => {
    const { stableMessages, format } = call;
    const prompt = withCallIds(withOwnReasoning(call.prompt), CALL_ID);
    // Writing to the cache costs extra, which only a layout with a stable start earns back.
    const isCached = settings.promptCache && stableMessages !== undefined;
    return exchangeWithSdk({
      model: call.onText ? streaming : whole,
      settings,
      call: {
        ...call,
        prompt: isCached ? withCacheMarks(prompt, stableMessages) : prompt,
        // Anthropic enforces closed objects only, so a free-form one would always come back empty.
        format: isStrictSchema(format?.schema) ? format : undefined,
      },
      providerOptions: { anthropic: { structuredOutputMode: 'outputFormat' } },
    });
  };
};
