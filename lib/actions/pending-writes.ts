import { getOrSet } from '../common/collections';
import type { StorageClient } from '../worker/storage-client';

const pending = new WeakMap<StorageClient, Set<Promise<unknown>>>();

export function asPendingWrite<Result>(client: StorageClient, write: Promise<Result>): Promise<Result> {
  const writes = getOrSet(pending, client, () => new Set());
  writes.add(write);
  return write.finally(() => writes.delete(write));
}

/** An action that waits in line, or stores in steps, would otherwise go on storing after a later `forget`. */
export async function earlierWritesEnded(client: StorageClient): Promise<void> {
  await Promise.allSettled(pending.get(client) ?? []);
}
