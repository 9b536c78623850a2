import { distinct } from '../../common/collections';
import { DAY_MS } from '../../common/parse-time';
import type { Storage } from '../../storage/storage';
import type { Db } from '../../storage/tables';
import { eventsTable, factsTable, type MemoryRef } from '../../memory/memory-ref';
import { unindexTurns } from '../../memory/history/turn-index';

const TURNS_PER_STEP = 200;
const LOOSE_EVENTS_PER_STEP = 500;

type Deleted = { session_id: string }[];

async function deleteOldTurns(storage: Storage, tx: Db, memory: MemoryRef, cutoff: string): Promise<Deleted | null> {
  const turns = await tx
    .selectFrom('_am_turns')
    .select('run_id')
    .where((eb) => eb.and({ store: memory.eventsStore, agent_id: memory.agentId }))
    .where('time', '<', cutoff)
    .where('state', '!=', 'paused')
    .orderBy('time')
    .limit(TURNS_PER_STEP)
    .execute();
  if (turns.length === 0) return null;
  const runIds = turns.map((turn) => turn.run_id);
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
    .limit(LOOSE_EVENTS_PER_STEP);
  const deleted = await tx.deleteFrom(eventsTable(memory)).where('seq', 'in', old).returning('session_id').execute();
  return deleted.length > 0 ? deleted : null;
}

/** Under User scope each user has their own history in a session, and their own summary of it. */
async function deleteFactsOfEmpty(tx: Db, memory: MemoryRef, sessionIds: string[]): Promise<void> {
  const facts = factsTable(memory);
  await tx
    .deleteFrom(facts)
    .where((eb) => eb.and({ agent_id: memory.agentId, scope: 'session' }))
    .where('session_id', 'in', sessionIds)
    .where(({ not, exists, selectFrom }) =>
      not(
        exists(
          selectFrom(`${eventsTable(memory)} as left`)
            .select('left.seq')
            .where('left.agent_id', '=', memory.agentId)
            .whereRef('left.session_id', '=', `${facts}.session_id`)
            .where((eb) => eb(`${facts}.user_id`, '=', '').or('left.user_id', '=', eb.ref(`${facts}.user_id`))),
        ),
      ),
    )
    .execute();
}

/** Returns the number of events that were deleted. */
export async function applyRetention(
  storage: Storage,
  memory: MemoryRef,
  days: number,
  onStep: (deleted: number) => void,
): Promise<number> {
  const cutoff = new Date(Math.max(0, Date.now() - days * DAY_MS)).toISOString();
  let total = 0;
  for (const deleteSome of [deleteOldTurns, deleteLooseEvents]) {
    for (;;) {
      const deleted = await storage.transaction(async (tx) => {
        const events = await deleteSome(storage, tx, memory, cutoff);
        if (events?.length) await deleteFactsOfEmpty(tx, memory, distinct(events.map((event) => event.session_id)));
        return events;
      });
      if (!deleted) break;
      onStep((total += deleted.length));
      storage.announce({ agentId: memory.agentId, topic: 'conversation' });
      await storage.breathe();
    }
  }
  // A failed job holds a copy of its turn.
  const failed = storage.db.deleteFrom('_am_jobs').where((eb) => eb.and({ agent_id: memory.agentId, state: 'failed' }));
  await failed.where('created_at', '<', cutoff).execute();
  return total;
}
