import type { Storage } from '../../storage/storage';
import { listStores } from '../../storage/stores';
import type { MemoryRef } from '../memory-ref';
import { EMBEDDED_KINDS } from './embedded-kinds';
import { factVectors } from './fact-vectors';
import { pruneKind } from './vector-store';

/** Deletes the vectors of what was erased, for the kinds that do not delete their own. */
export async function pruneVectors(storage: Storage, memory: MemoryRef): Promise<void> {
  const { facts } = await listStores(storage);
  for (const kind of EMBEDDED_KINDS.filter(({ isFixed }) => !isFixed)) {
    // Through a share, what was erased may have stood in another agent's graph.
    if (kind !== factVectors) await pruneKind(storage, memory, kind, 'all');
    // The agent's memory may have used other stores before.
    else for (const factsStore of facts) await pruneKind(storage, { ...memory, factsStore }, kind, 'own');
  }
}
