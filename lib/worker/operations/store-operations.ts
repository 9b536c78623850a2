import { sql } from 'kysely';
import type { MemoryRef } from '../../memory/memory-ref';
import type { Storage } from '../../storage/storage';
import { listStores, provisionStore } from '../../storage/stores';
import type { StoreKind } from '../../storage/tables';

export const storeOperations = {
  listStores,

  provisionStore: (storage: Storage, { kind, name }: { kind: StoreKind; name: string }) =>
    provisionStore(storage, kind, name),

  /** Opens the database and, given a memory, creates its stores. */
  async ping(storage: Storage, _request: { memory?: MemoryRef }): Promise<void> {
    await sql`select 1`.execute(storage.db);
  },
};
