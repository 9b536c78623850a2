import { textOf } from '../../canvas/flow-nodes';
import { request } from '../../panel/common/api';

export type StoreKind = 'facts' | 'events';

export interface StoreList extends Record<StoreKind, string[]> {
  /** Every table name in use, stores or not. */
  taken: string[];
}

/** A storage as the editor has it, deployed or not. Without `url`, the runtime uses the one deployed under `id`. */
export interface StorageDraft {
  id?: string;
  engine?: string;
  file?: string;
  url?: string;
}

/** What a password input holds while its saved value is unchanged. */
const UNCHANGED_PASSWORD = '__PWRD__';

export function typedUrl(value: unknown): string | undefined {
  return typeof value === 'string' && value !== UNCHANGED_PASSWORD ? value : undefined;
}

/** No node is the embedded file. */
export function draftOf(storage: Red.Node | undefined): StorageDraft {
  if (!storage) return {};
  const { id, engine, file, credentials } = storage;
  return { id, engine: textOf(engine), file: textOf(file), url: typedUrl(credentials?.url) };
}

function post<Answer>(route: string, body: object): Promise<Answer> {
  const settings = { method: 'POST', contentType: 'application/json', data: JSON.stringify(body) };
  return request(`stores/${route}`, settings, ['flows.write']);
}

export function listStores(storage: StorageDraft): Promise<StoreList> {
  return post('list', { storage });
}

export function provisionStore(storage: StorageDraft, kind: StoreKind, name: string): Promise<{ name: string }> {
  return post('provision', { storage, kind, name });
}

export function testConnection(storage: StorageDraft): Promise<unknown> {
  return post('test', { storage });
}
