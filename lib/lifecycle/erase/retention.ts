import { DAY_MS } from '../../common/parse-time';
import type { MemoryRef } from '../../memory/memory-ref';
import type { Storage } from '../../storage/storage';
import type { Expiry } from '../../storage/stored-kind';
import { STORED_KINDS } from '../stored-kinds';

/** Returns the number of things that were deleted. */
export async function applyRetention(
  storage: Storage,
  memory: MemoryRef,
  days: number,
  onStep: (deleted: number) => void,
): Promise<number> {
  const cutoff = new Date(Math.max(0, Date.now() - days * DAY_MS)).toISOString();
  let total = 0;
  const count: Expiry['count'] = (_name, deleted) => onStep((total += Number(deleted)));
  for (const kind of STORED_KINDS) await kind.expire?.({ storage, memory, cutoff, count });
  if (total > 0) for (const kind of STORED_KINDS) await kind.prune?.(storage, memory);
  await storage.textIndex.afterRemoval(storage.breathe);
  return total;
}
