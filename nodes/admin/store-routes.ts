import { existsSync } from 'node:fs';
import type { NodeAPI } from 'node-red';
import { validator } from '../../lib/common/validator';
import type { StorageConfig } from '../../lib/storage/engine';
import type { StoreList } from '../../lib/storage/stores';
import type { StoreKind } from '../../lib/storage/tables';
import { type OperationName, type RequestOf, type ResultOf, StorageClient } from '../../lib/worker/storage-client';
import { storageConfigOf } from '../agent-storage/storage-config';
import { invalidConfig } from '../common/config-reader';
import { deployedNode, ENV_REFERENCE, storedCredentials } from '../common/draft';
import type { Route, RouteCall } from './route';

/** An `agent-storage` as a dialog has it, deployed or not. Empty is the embedded file. */
interface StorageDraft {
  id?: string;
  engine?: string;
  file?: string;
  /** Left out, it is the credential that was deployed under `id`. */
  url?: string;
}

const TEXT = { type: 'string', maxLength: 4096 };

const readStorage = validator<{ storage: StorageDraft }>({
  type: 'object',
  required: ['storage'],
  properties: { storage: { type: 'object', properties: { id: TEXT, engine: TEXT, file: TEXT, url: TEXT } } },
});

const readStore = validator<{ kind: StoreKind; name: string }>({
  type: 'object',
  required: ['kind', 'name'],
  properties: { kind: { enum: ['facts', 'events'] }, name: TEXT },
});

function deployedUrl(RED: NodeAPI, id: string): string | undefined {
  return deployedNode(RED, 'agent-storage', id) && storedCredentials(RED, id).url;
}

function withEnvironment(RED: NodeAPI, id: string, text = ''): string {
  if (!ENV_REFERENCE.test(text)) return text;
  const value: unknown = RED.util.evaluateNodeProperty(text, 'env', RED.nodes.getNode(id), {});
  if (value) return String(value);
  throw invalidConfig(`The variable ${text} is not set. If the flows define it, deploy first.`);
}

function storageOf({ RED, request }: RouteCall): StorageConfig {
  const { id = '', file, url, ...draft } = readStorage(request.body, 'body').storage;
  const engine = withEnvironment(RED, id, draft.engine);
  if (engine !== 'postgres') return storageConfigOf(RED, { engine, file: withEnvironment(RED, id, file) });
  return storageConfigOf(RED, { engine }, withEnvironment(RED, id, url ?? deployedUrl(RED, id)));
}

async function callOnce<N extends OperationName>(
  storage: StorageConfig,
  name: N,
  request: RequestOf<N>,
): Promise<ResultOf<N>> {
  const client = StorageClient.acquire(storage);
  try {
    return await client.call(name, request);
  } finally {
    await client.release();
  }
}

async function listStores(call: RouteCall): Promise<StoreList> {
  const storage = storageOf(call);
  // Merely opening a dialog must not leave a file behind.
  if (storage.engine === 'sqlite' && !existsSync(storage.file)) return { facts: [], events: [], taken: [] };
  return callOnce(storage, 'listStores', {});
}

/** For the dialogs. Each names a file or a host, so even listing needs `write`; each posts, to keep URLs out of logs. */
export const STORE_ROUTES: Route[] = [
  { method: 'post', path: 'stores/list', permission: 'write', handle: listStores },
  {
    method: 'post',
    path: 'stores/provision',
    permission: 'write',
    handle(call) {
      const { kind, name } = readStore(call.request.body, 'body');
      return callOnce(storageOf(call), 'provisionStore', { kind, name });
    },
  },
  { method: 'post', path: 'stores/test', permission: 'write', handle: (call) => callOnce(storageOf(call), 'ping', {}) },
];
