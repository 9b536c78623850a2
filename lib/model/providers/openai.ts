import { createOpenAI } from '@ai-sdk/openai';
import { isStrictSchema } from '../strict-schema';
import type { ProviderFactory, SdkModel } from './provider-types';
import { exchangeWithSdk } from './sdk-exchange';
import { sdkConnection } from './sdk-fetch';

export const createProvider: ProviderFactory = (settings, connection) => {
  const modelFor = (streams: boolean): SdkModel =>
    createOpenAI(sdkConnection(settings, connection, { streams })).responses(settings.model);
  const [whole, streaming] = [modelFor(false), modelFor(true)];
  return (call) =>
    exchangeWithSdk({
      model: call.onText ? streaming : whole,
      settings,
      call,
      // OpenAI makes a tool strict unless told otherwise.
      strictTools: false,
      providerOptions: { openai: { store: false, strictJsonSchema: isStrictSchema(call.format?.schema) } },
    });
};
