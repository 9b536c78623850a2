import { getOrSet } from '../../common/collections';
import type { Storage } from '../../storage/storage';

/** In case another process has the same file open. */
const TRUSTED_MS = 5_000;

const noneUntil = new WeakMap<Storage, Map<string, number>>();

/** Spares an agent without documents the search. On PostgreSQL, another instance may add the first at any time. */
export async function hasDocuments(storage: Storage, agentId: string): Promise<boolean> {
  const known = getOrSet(noneUntil, storage, () => new Map());
  if (performance.now() < (known.get(agentId) ?? 0)) return false;
  const any = storage.db.selectFrom('_am_documents').select('id').where('agent_id', '=', agentId).limit(1);
  if (await any.executeTakeFirst()) return true;
  if (storage.kind === 'sqlite') known.set(agentId, performance.now() + TRUSTED_MS);
  return false;
}

export function noteNewDocument(storage: Storage): void {
  noneUntil.delete(storage);
}
