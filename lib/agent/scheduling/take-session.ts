import { setTimeout as sleep } from 'node:timers/promises';
import { getOrSet } from '../../common/collections';
import type { MemoryQuery } from '../../memory/memory-source';
import type { Lease } from '../../storage/leases';
import type { TurnMemory } from '../../worker/operations/load-memory';
import type { ResultOf, StorageClient } from '../../worker/storage-client';
import { sessionBusy } from './session-queue';
import { Turnstile } from './turnstile';

const FIRST_WAIT_MS = 10;
const LONGEST_WAIT_MS = 200;

export interface Waiting {
  /** When the message came, by `performance.now()`. */
  arrivedAt: number;
  /** How long to wait for another instance to leave the session. */
  patienceMs: number;
  signal: AbortSignal;
}

const turnstiles = new WeakMap<StorageClient, Turnstile>();

/** SQLite's thread reads for one turn after the other anyway. */
function inOrder<Result>(
  client: StorageClient,
  { arrivedAt, signal }: Waiting,
  read: () => Promise<Result>,
): Promise<Result> {
  if (client.engine === 'sqlite') return read();
  return getOrSet(turnstiles, client, () => new Turnstile()).pass(arrivedAt, signal, read);
}

/** Waits for other instances to leave the session, then takes it and reads its memory. */
export async function takeSession(
  client: StorageClient,
  query: MemoryQuery,
  waiting: Waiting,
): Promise<{ lease: Lease; loaded: TurnMemory }> {
  const { patienceMs, signal } = waiting;
  const deadline = performance.now() + patienceMs;
  let nextInLine: Lease | null = null;
  try {
    for (let waitMs = FIRST_WAIT_MS; ; waitMs = Math.min(waitMs * 1.5, LONGEST_WAIT_MS)) {
      signal.throwIfAborted();
      const begun: ResultOf<'beginTurn'> = await inOrder(client, waiting, () =>
        client.callPatiently('beginTurn', { ...query, nextInLine }, signal),
      );
      if ('lease' in begun) return begun;
      nextInLine = begun.nextInLine;
      if (performance.now() >= deadline) throw sessionBusy();
      await sleep(waitMs);
    }
  } catch (error) {
    if (nextInLine) await client.call('releaseLease', { lease: nextInLine }).catch(() => {});
    throw error;
  }
}
