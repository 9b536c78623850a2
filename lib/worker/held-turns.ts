import { maskDeep } from '../common/secrets';
import { eventsTable } from '../memory/memory-ref';
import type { Spool } from '../storage/engine';
import { isLocked } from '../storage/error-codes';
import type { Lease } from '../storage/leases';
import type { Storage } from '../storage/storage';
import { turnOperations } from './operations/turn-operations';

type TurnEnd = Parameters<typeof turnOperations.endTurn>[1];

let storing: Promise<void> | undefined;

/**
 * Ends a turn whose answer was paid for. While another program holds the database, the turn is kept in a file instead,
 * so the answer can go out and outlasts a deploy or a kill.
 */
export async function endOrHoldTurn(storage: Storage, end: TurnEnd): Promise<unknown> {
  const { spool, leases } = storage;
  // Behind those that are held already, to keep the log in order.
  if (!spool?.names().length) {
    try {
      return await storage.withReserve(() => turnOperations.endTurn(storage, end));
    } catch (error) {
      if (!spool || !isLocked(error)) throw error;
    }
  }
  await leases.check(storage.db, end.lease);
  spool?.add(JSON.stringify(end.memory.redactSecrets ? maskDeep(end) : end));
  await leases.release(end.lease);
  // There is background work: looking for it stores the turn.
  return true;
}

/** A kill may have come between a turn's commit and the removal of its file. */
async function isStored({ db }: Storage, { memory, runId, events }: TurnEnd): Promise<boolean> {
  const last = events.at(-1);
  if (!last) return false;
  const same = db
    .selectFrom(eventsTable(memory))
    .select('seq')
    .where((eb) => eb.and({ run_id: runId, method: last.method, time: last.time }));
  return (await same.executeTakeFirst()) !== undefined;
}

async function store(storage: Storage, end: TurnEnd): Promise<void> {
  const {
    memory,
    audience: { caller },
    runId,
  } = end;
  await storage.ensureStore('facts', memory.factsStore);
  await storage.ensureStore('events', memory.eventsStore);
  if (await isStored(storage, end)) return;
  const subject = { agent_id: memory.agentId, session_id: caller.sessionId, user_id: caller.userId };
  const lease = (await storage.leases.acquire(storage.db, `held:${runId}`, subject)) as Lease;
  try {
    await storage.withReserve(() => turnOperations.endTurn(storage, { ...end, lease }));
  } finally {
    await storage.leases.release(lease);
  }
}

async function storeAll(storage: Storage, spool: Spool): Promise<void> {
  for (let name; (name = spool.names()[0]); spool.remove(name))
    await store(storage, JSON.parse(spool.read(name)) as TurnEnd);
}

/** Call before any other use of the database, so that nothing reads or erases around a held turn. */
export async function storeHeldTurns(storage: Storage): Promise<void> {
  if (!storage.spool?.names().length) return;
  await (storing ??= storeAll(storage, storage.spool).finally(() => (storing = undefined)));
}
