import type { MemoryRef } from '../memory/memory-ref';
import type { Storage } from '../storage/storage';
import { endOrHoldTurn, storeHeldTurns } from './held-turns';
import { operations } from './operations';
import type { Operation, Progress } from './protocol';
import type { OperationName } from './storage-client';

/** These never wait for held turns, so that a deploy ends in time. */
const NEVER_HELD_UP: OperationName[] = ['endTurn', 'releaseLease', 'closeExport', 'ping'];
/** A model is called next, which is not worth it if the answer cannot be stored. */
const BEFORE_PAYING: OperationName[] = ['beginTurn', 'claimJob'];
/** These store what was paid for, or make room. Each can be run again after a failure. */
const MAY_USE_RESERVE: OperationName[] = ['continueTurn', 'forget', 'eraseTraces', 'applyRetention'];

/** Runs an operation as the state of the disk and the file allows. */
export async function runOperation(
  storage: Storage,
  name: OperationName,
  request: { memory?: MemoryRef; memories?: MemoryRef[] },
  report: (progress: Progress) => void,
): Promise<unknown> {
  if (!NEVER_HELD_UP.includes(name)) await storeHeldTurns(storage);
  if (BEFORE_PAYING.includes(name)) await storage.checkWritable();
  for (const { factsStore, eventsStore } of request.memories ?? (request.memory ? [request.memory] : [])) {
    await storage.ensureStore('facts', factsStore);
    await storage.ensureStore('events', eventsStore);
  }
  const operation: Operation = name === 'endTurn' ? endOrHoldTurn : operations[name];
  const run = (): Promise<unknown> => operation(storage, request as never, report);
  return MAY_USE_RESERVE.includes(name) ? storage.withReserve(run) : run();
}
