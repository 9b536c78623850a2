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
import { mayDeploy } from '../common/may-deploy';
import type { Route } from './route';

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

function readsNewVariable(RED: NodeAPI, { id = '', engine, file, url }: StorageDraft): boolean {
  // The driver sends it to whatever host a URL with no password names.
  if (url && process.env.PGPASSWORD) return true;
  const deployed = deployedNode(RED, 'agent-storage', id);
  return Object.entries({ engine, file, url }).some(
    ([name, text = '']) => ENV_REFERENCE.test(text) && text !== deployed?.[name],
  );
}

function storageOf(RED: NodeAPI, { id = '', file, url, ...draft }: StorageDraft): StorageConfig {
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

async function listStores(storage: StorageConfig): Promise<StoreList> {
  // Merely opening a dialog must not leave a file behind.
  if (storage.engine === 'sqlite' && !existsSync(storage.file)) return { facts: [], events: [], taken: [] };
  return callOnce(storage, 'listStores', {});
}

/** Each names a file or a host, so even listing needs `write`; each posts, to keep URLs out of logs. */
function storeRoute(name: string, answer: (storage: StorageConfig, body: unknown) => Promise<unknown>): Route {
  return {
    method: 'post',
    path: `stores/${name}`,
    permission: 'write',
    async handle(call) {
      const { RED, request } = call;
      const draft = readStorage(request.body, 'body').storage;
      // An error would tell the variable's value, which only someone who may deploy can read anyway.
      if (readsNewVariable(RED, draft) && !(await mayDeploy(call))) return undefined;
      return answer(storageOf(RED, draft), request.body);
    },
  };
}

/** For the dialogs. */
export const STORE_ROUTES: Route[] = [
  storeRoute('list', listStores),
  storeRoute('provision', (storage, body) => {
    const { kind, name } = readStore(body, 'body');
    return callOnce(storage, 'provisionStore', { kind, name });
  }),
  storeRoute('test', (storage) => callOnce(storage, 'ping', {})),
];
