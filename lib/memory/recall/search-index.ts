import type { Storage } from '../../storage/storage';
import type { Db } from '../../storage/tables';
import type { MemoryRef } from '../memory-ref';

/** A stored message. `seq` and `id` are those of its event. */
export interface SearchableMessage {
  seq: number;
  id: string;
  runId: string;
  sessionId: string;
  userId: string | null;
  time: string;
  role: 'user' | 'assistant';
  name: string | null;
  text: string;
}

export async function indexMessages(
  _storage: Storage,
  _tx: Db,
  _memory: MemoryRef,
  _messages: SearchableMessage[],
): Promise<void> {}

/** Removes the messages of at most 500 runs. Call it before their events are deleted. */
export async function unindexRuns(_storage: Storage, _tx: Db, _memory: MemoryRef, _runIds: string[]): Promise<void> {}

/** Rewrites the index so that removed words are no longer in it. Call it outside a transaction, before `eraseDeleted`. */
export async function purgeSearchIndex(_storage: Storage): Promise<void> {}
