import { batchesOf } from '../../common/batches';
import type { MemoryRef } from '../../memory/memory-ref';
import type { Storage } from '../../storage/storage';
import type { Erasure, Subject } from '../../storage/stored-kind';
import { listStores } from '../../storage/stores';
import { addCounts, type ForgetCounts, NOTHING_FORGOTTEN } from '../counts';
import { STORED_KINDS } from '../stored-kinds';

const TURNS_PER_STEP = 100;

export interface ForgetRequest {
  memory: MemoryRef;
  subject: Subject | { runIds: string[] };
  /** By agent id, for the graphs whose owners are running. */
  exclusiveRelations: Map<string, string[]>;
}

async function eraseOnce(erasure: Erasure, subject: ForgetRequest['subject']): Promise<void> {
  if (!('runIds' in subject)) return erasure.sweep(subject);
  for (const runIds of batchesOf(subject.runIds, TURNS_PER_STEP)) {
    for (const kind of STORED_KINDS) await kind.eraseTurns?.(erasure, runIds);
    await erasure.storage.breathe();
  }
}

/** Deletes all that one agent has of the subject. `eraseTraces` then takes the text out of the files. */
export async function forget(
  storage: Storage,
  { memory, subject, exclusiveRelations }: ForgetRequest,
  onStep: (counts: ForgetCounts) => void,
): Promise<ForgetCounts> {
  const counts = { ...NOTHING_FORGOTTEN };
  const erasure: Erasure = {
    storage,
    memory,
    exclusiveRelations,
    stores: await listStores(storage),
    count(name, deleted) {
      addCounts(counts, { [name]: Number(deleted) });
      if (deleted) onStep(counts);
    },
    async sweep(whose) {
      for (const kind of STORED_KINDS) await kind.erase?.(erasure, whose);
    },
  };
  for (const kind of STORED_KINDS) await kind.dropCopies?.(storage);
  await storage.textIndex.beforePurge(async () => {
    await eraseOnce(erasure, subject);
    // A turn that began during the first sweep may have read what was then still there.
    await eraseOnce(erasure, subject);
  });
  for (const kind of STORED_KINDS) await kind.dropCopies?.(storage);
  for (const kind of STORED_KINDS) await kind.prune?.(storage, memory);
  for (const topic of ['conversation', 'graph'] as const) storage.announce({ agentId: memory.agentId, topic });
  return counts;
}

export async function eraseTraces(storage: Storage): Promise<void> {
  for (const kind of STORED_KINDS) await kind.eraseTraces?.(storage);
  await storage.eraseDeleted(storage.breathe);
}
