import { oneStepOf } from '../../storage/one-step';
import type { Storage } from '../../storage/storage';
import type { Db } from '../../storage/tables';
import { type Conversation, eventsTable } from '../memory-ref';
import { unindexRuns } from '../recall/search-index';
import { bytesOfTurn, historyTurns } from './history';

const TURNS_PER_STEP = 200;

/** False once no more than one step's worth is left. */
async function clearSome(
  storage: Storage,
  tx: Db,
  { memory, audience }: Conversation,
  until?: string,
): Promise<boolean> {
  let turns = historyTurns(tx, memory, audience, 0).select(bytesOfTurn(eventsTable(memory)));
  if (until !== undefined) turns = turns.where('time', '<=', until);
  const oldest = await turns
    .orderBy('position')
    .limit(TURNS_PER_STEP + 1)
    .execute();
  const runIds = oneStepOf(oldest.slice(0, TURNS_PER_STEP)).map(({ runId }) => runId);
  if (runIds.length === oldest.length) return false;
  await tx
    .updateTable('_am_turns')
    .set({ state: 'cleared' })
    .where('store', '=', memory.eventsStore)
    .where('run_id', 'in', runIds)
    .execute();
  await unindexRuns(storage, tx, memory, runIds);
  return true;
}

/**
 * A `history.clear` event clears all its turns in the transaction that stores it. Call this first, so that few are left
 * for that. `until` spares what was said after that time.
 */
export async function clearOldestTurns(storage: Storage, conversation: Conversation, until?: string): Promise<void> {
  while (await storage.unsyncedTransaction((tx) => clearSome(storage, tx, conversation, until)))
    await storage.breathe();
}
