import { oneOf } from '../../storage/one-of';
import type { Storage } from '../../storage/storage';
import type { MemoryRef } from '../memory-ref';

/** Those of the turns that are this user's. The word index cannot tell in a group, where it knows no users. */
export async function turnsOfUser(
  storage: Storage,
  memory: MemoryRef,
  runIds: string[],
  userId: string | null,
): Promise<Set<string>> {
  const rows = await storage.db
    .selectFrom('_am_turns')
    .select(['run_id', 'user_id'])
    .where('store', '=', memory.eventsStore)
    .where(oneOf(storage, 'run_id', runIds))
    .execute();
  return new Set(rows.filter((row) => row.user_id === userId).map((row) => row.run_id));
}
