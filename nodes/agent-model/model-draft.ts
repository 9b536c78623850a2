import type { NodeAPI } from 'node-red';
import { validator } from '../../lib/common/validator';
import type { ModelSettings } from '../../lib/model/model-types';
import { ConfigReader, invalidConfig } from '../common/config-reader';
import { readBaseUrl, readModelSettings } from './model-settings';
import { MODEL_PROPERTIES } from './properties';

type Properties = Record<string, unknown>;

/** An `agent-model` as its dialog has it, deployed or not. Without `apiKey`, it has the one deployed under `id`. */
type ModelDraft = Properties & { id?: string; apiKey?: string };

const TEXT = { type: 'string', maxLength: 8192 };
const ENV_REFERENCE = /^\$\{[^}]+\}$/;

const readBody = validator<{ model: ModelDraft }>({
  type: 'object',
  required: ['model'],
  properties: { model: { type: 'object', properties: { id: TEXT, apiKey: TEXT, baseUrl: TEXT, model: TEXT } } },
});

function deployedNode(RED: NodeAPI, id: string): Properties | undefined {
  let found: Properties | undefined;
  RED.nodes.eachNode((node) => {
    if (node.id === id && node.type === 'agent-model') found = { ...node };
  });
  return found;
}

/** Only a `${NAME}` that is deployed in the same place is resolved, or a test could send any variable anywhere. */
function withEnvironment(RED: NodeAPI, id: string, draft: Properties, deployed: Properties = {}): Properties {
  const entries = Object.keys(MODEL_PROPERTIES).map((name) => {
    const value = draft[name];
    if (typeof value !== 'string' || !ENV_REFERENCE.test(value)) return [name, value];
    if (value !== deployed[name]) throw invalidConfig(`Deploy first, so that the variable ${value} can be read.`);
    return [name, RED.util.evaluateNodeProperty(value, 'env', RED.nodes.getNode(id), {})];
  });
  return Object.fromEntries(entries) as Properties;
}

function addressOf(properties: Properties): string | undefined {
  try {
    return readBaseUrl(new ConfigReader(MODEL_PROPERTIES, properties));
  } catch {
    return undefined;
  }
}

function storedKey(RED: NodeAPI, id: string, deployed: Properties, address: string): string | undefined {
  // A running node has its `${NAME}` resolved already; a disabled one has only what was saved.
  const credentials = RED.nodes.getNode(id)?.credentials ?? RED.nodes.getCredentials(id);
  const { apiKey } = (credentials ?? {}) as { apiKey?: string };
  if (!apiKey || addressOf(withEnvironment(RED, id, deployed, deployed)) === address) return apiKey;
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
  const deployed = deployedNode(RED, id);
  const config = new ConfigReader(MODEL_PROPERTIES, withEnvironment(RED, id, { ...draft, ...changes }, deployed));
  return readModelSettings(config, apiKey ?? (deployed && storedKey(RED, id, deployed, readBaseUrl(config))));
}
