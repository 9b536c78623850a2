import type { Connection } from '../http/connection';
import type { ModelSettings } from '../model-types';
import type { Provider, ProviderFactory } from './provider-types';

const MODULES: Record<ModelSettings['provider'], () => Promise<{ createProvider: ProviderFactory }>> = {
  openai: () => import('./openai.js'),
  'openai-compatible': () => import('./openai-compatible.js'),
  ollama: () => import('./ollama.js'),
  anthropic: () => import('./anthropic.js'),
};

/** A provider's library is loaded at its first call, so a flow pays only for those it uses. */
export async function loadProvider(settings: ModelSettings, connection: Connection): Promise<Provider> {
  const { createProvider } = await MODULES[settings.provider]();
  return createProvider(settings, connection);
}
