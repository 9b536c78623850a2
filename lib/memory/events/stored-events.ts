import { distinct } from '../../common/collections';
import { oneOf } from '../../storage/one-of';
import { bytesOf, oneStepOf } from '../../storage/one-step';
import type { Storage } from '../../storage/storage';
import { columnsOf, type Erasure, type StoredKind, type Subject } from '../../storage/stored-kind';
import type { Db } from '../../storage/tables';
import { deleteFactsOfEmpty, eraseSharedSummaries } from '../facts/stored-facts';
import { bytesOfTurn } from '../history/history';
import { unindexTurns } from '../history/turn-index';
import { eventsTable, type MemoryRef } from '../memory-ref';
import { eraseTurnEvents } from './erase-turn-events';
import { eventsTransfer } from './transfer-events';

const TURNS_PER_STEP = 200;
const EVENTS_PER_STEP = 500;
/** One user's events lie among everyone else's, so each of them rewrites pages of its own. */
const ERASED_PER_STEP = 100;

/** Returns how many went in this step. */
async function eraseSome(erasure: Erasure, tx: Db, memory: MemoryRef, subject: Subject): Promise<number> {
  const found = await tx
    .selectFrom(eventsTable(memory))
    .select(['seq', 'run_id', 'session_id', bytesOf('content')])
    .where((eb) => eb.and({ agent_id: memory.agentId, ...columnsOf(subject) }))
    .limit(ERASED_PER_STEP)
    .execute();
  const rows = oneStepOf(found);
  if (rows.length === 0) return 0;
  const { storage } = erasure;
  const seqs = rows.map((row) => row.seq);
  // A shared summary retells what the user said.
  await eraseSharedSummaries(erasure, tx, distinct(rows.map((row) => row.session_id)));
  await unindexTurns(storage, tx, memory, distinct(rows.flatMap((row) => row.run_id ?? [])));
  await tx
    .deleteFrom(eventsTable(memory))
    .where(oneOf(storage, 'seq', seqs))
    .execute();
  return rows.length;
}

type Deleted = { session_id: string }[];

async function deleteOldTurns(storage: Storage, tx: Db, memory: MemoryRef, cutoff: string): Promise<Deleted | null> {
  const turns = await tx
    .selectFrom('_am_turns')
    .select('run_id')
    .select(bytesOfTurn(eventsTable(memory)))
    .where((eb) => eb.and({ store: memory.eventsStore, agent_id: memory.agentId }))
    .where('time', '<', cutoff)
    .where('state', '!=', 'paused')
    .orderBy('time')
    .limit(TURNS_PER_STEP)
    .execute();
  if (turns.length === 0) return null;
  const runIds = oneStepOf(turns).map((turn) => turn.run_id);
  await unindexTurns(storage, tx, memory, runIds);
  return tx.deleteFrom(eventsTable(memory)).where('run_id', 'in', runIds).returning('session_id').execute();
}

/** Events that belong to no turn, such as a flow's writes. */
async function deleteLooseEvents(
  _storage: Storage,
  tx: Db,
  memory: MemoryRef,
  cutoff: string,
): Promise<Deleted | null> {
  const old = tx
    .selectFrom(eventsTable(memory))
    .select('seq')
    .where('run_id', 'is', null)
    .where('agent_id', '=', memory.agentId)
    .where('time', '<', cutoff)
    .limit(EVENTS_PER_STEP);
  const deleted = await tx.deleteFrom(eventsTable(memory)).where('seq', 'in', old).returning('session_id').execute();
  return deleted.length > 0 ? deleted : null;
}

/** The log, and the index of its turns. */
export const storedEvents: StoredKind = {
  tables: ['events', '_am_turns'],

  async erase(erasure, subject) {
    const { storage, memory, stores, count } = erasure;
    for (const eventsStore of stores.events) {
      for (;;) {
        const deleted = await storage.transaction((tx) => eraseSome(erasure, tx, { ...memory, eventsStore }, subject));
        if (deleted === 0) break;
        count('events', deleted);
        await storage.breathe();
      }
    }
  },

  eraseTurns: eraseTurnEvents,

  async expire({ storage, memory, cutoff, count }) {
    for (const deleteSome of [deleteOldTurns, deleteLooseEvents]) {
      for (;;) {
        const deleted = await storage.transaction(async (tx) => {
          const events = await deleteSome(storage, tx, memory, cutoff);
          if (events?.length) await deleteFactsOfEmpty(tx, memory, distinct(events.map((event) => event.session_id)));
          return events;
        });
        if (!deleted) break;
        count('events', deleted.length);
        storage.announce({ agentId: memory.agentId, topic: 'conversation' });
        await storage.breathe();
      }
    }
  },

  transfer: eventsTransfer,
};
