import type { NodeAPI } from 'node-red';
import { validator } from '../../lib/common/validator';
import type { ModelSettings } from '../../lib/model/model-types';
import { ConfigReader, invalidConfig } from '../common/config-reader';
import { deployedNode, ENV_REFERENCE, storedCredentials, withEnvironment } from '../common/draft';
import { readBaseUrl, readModelSettings } from './model-settings';
import { MODEL_PROPERTIES } from './properties';

type Properties = Record<string, unknown>;

/** An `agent-model` as its dialog has it, deployed or not. Without `apiKey`, it has the one deployed under `id`. */
type ModelDraft = Properties & { id?: string; apiKey?: string };

const TEXT = { type: 'string', maxLength: 8192 };

const readBody = validator<{ model: ModelDraft }>({
  type: 'object',
  required: ['model'],
  properties: { model: { type: 'object', properties: { id: TEXT, apiKey: TEXT, baseUrl: TEXT, model: TEXT } } },
});

function addressOf(properties: Properties): string | undefined {
  try {
    return readBaseUrl(new ConfigReader(MODEL_PROPERTIES, properties));
  } catch {
    return undefined;
  }
}

function storedKey(RED: NodeAPI, id: string, isDeployedAddress: boolean): string | undefined {
  const { apiKey } = storedCredentials(RED, id);
  if (!apiKey || isDeployedAddress) return apiKey;
  throw invalidConfig(
    'The stored key was not sent, because it was stored for another address. Enter the key for this one, or clear the field.',
  );
}

/** The settings in a request from the model's dialog. `changes` replace some of them. */
export function readModelDraft(RED: NodeAPI, body: unknown, changes: Properties = {}): ModelSettings {
  const { id = '', apiKey, ...draft } = readBody(body, 'body').model;
  if (ENV_REFERENCE.test(apiKey?.trim() ?? '')) {
    throw invalidConfig('Deploy first, so that the variable in the API key field can be read.');
  }
  const deployed = deployedNode(RED, 'agent-model', id);
  const resolve = (properties: Properties, saved?: Properties): Properties =>
    withEnvironment(RED, MODEL_PROPERTIES, id, properties, saved);
  const given = { ...draft, ...changes };
  // The stored key and a variable's value go only where the deployed node sends them.
  const address = readBaseUrl(new ConfigReader(MODEL_PROPERTIES, resolve(given, deployed)));
  const isDeployedAddress = deployed !== undefined && address === addressOf(resolve(deployed, deployed));
  const config = new ConfigReader(MODEL_PROPERTIES, resolve(given, isDeployedAddress ? deployed : undefined));
  return readModelSettings(config, apiKey ?? (deployed && storedKey(RED, id, isDeployedAddress)));
}
