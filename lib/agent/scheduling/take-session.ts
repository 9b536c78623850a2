import { setTimeout as sleep } from 'node:timers/promises';
import type { MemoryQuery } from '../../memory/memory-source';
import type { Lease } from '../../storage/leases';
import type { TurnMemory } from '../../worker/operations/load-memory';
import type { StorageClient } from '../../worker/storage-client';
import { sessionBusy } from './session-queue';

const FIRST_WAIT_MS = 10;
const LONGEST_WAIT_MS = 200;

/** Waits at most `patienceMs` for other instances to leave the session, then takes it and reads its memory. */
export async function takeSession(
  client: StorageClient,
  query: MemoryQuery,
  patienceMs: number,
  signal: AbortSignal,
): Promise<{ lease: Lease; loaded: TurnMemory }> {
  const deadline = performance.now() + patienceMs;
  let nextInLine: Lease | null = null;
  try {
    for (let waitMs = FIRST_WAIT_MS; ; waitMs = Math.min(waitMs * 1.5, LONGEST_WAIT_MS)) {
      signal.throwIfAborted();
      const begun: Awaited<ReturnType<typeof client.call<'beginTurn'>>> = await client.callPatiently(
        'beginTurn',
        { ...query, nextInLine },
        signal,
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
