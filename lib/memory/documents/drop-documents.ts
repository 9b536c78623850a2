import { withdrawRuns } from '../../graph/merge/withdraw';
import { oneOf } from '../../storage/one-of';
import type { Storage } from '../../storage/storage';
import { unindexItems } from '../recall/item-index';
import { dropVectors } from '../vectors/vector-store';
import type { DocumentFilter } from './document-owner';
import type { DocumentRow } from './document-tables';
import { lockScope } from './document-versions';

const PASSAGES_PER_STEP = 100;
/** A version that is still staged after this long was left by a crash. */
const ABANDONED_MS = 3_600_000;

/** An agent, with what its graph needs to take statements back. */
export interface Keeper {
  agentId: string;
  exclusiveRelations: string[];
}

async function deletePassages(storage: Storage, { id, scope }: DocumentRow): Promise<void> {
  for (let isDone = false; !isDone; await storage.breathe()) {
    isDone = await storage.unsyncedTransaction(async (tx) => {
      await lockScope(storage, tx, scope);
      const some = tx.selectFrom('_am_passages').select(['id', 'length']).where('document_id', '=', id);
      const passages = await some.limit(PASSAGES_PER_STEP).execute();
      if (passages.length === 0) return true;
      const ids = passages.map((passage) => passage.id);
      await tx
        .deleteFrom('_am_passages')
        .where(oneOf(storage, 'id', ids))
        .execute();
      await unindexItems(storage, tx, { space: 'passages', key: scope }, passages);
      await dropVectors(storage, tx, 'passage', ids.map(String));
      return passages.length < PASSAGES_PER_STEP;
    });
  }
}

/** Removes the versions that are no longer read, with what only they stated. Every step can be repeated. */
export async function sweepDropped(storage: Storage, { agentId, exclusiveRelations }: Keeper): Promise<void> {
  const { db } = storage;
  const abandoned = new Date(Date.now() - ABANDONED_MS).toISOString();
  await markDropped(storage, agentId, (eb) => eb.and([eb('state', '=', 'staged'), eb('updated_at', '<', abandoned)]));
  const dropped = db.selectFrom('_am_documents').where((eb) => eb.and({ agent_id: agentId, state: 'dropped' }));
  for (const version of await dropped.selectAll().execute()) {
    const { id, run_id: runId } = version;
    if (runId !== null) {
      await db
        .deleteFrom('_am_jobs')
        .where((eb) => eb.and({ agent_id: agentId, run_id: runId }))
        .execute();
      await withdrawRuns(storage, agentId, [runId], () => exclusiveRelations);
      storage.announce({ agentId, topic: 'graph' });
    }
    await deletePassages(storage, version);
    await db.deleteFrom('_am_documents').where('id', '=', id).execute();
    storage.announce({ agentId, topic: 'conversation' });
  }
  await storage.textIndex.afterRemoval(storage.breathe);
}

/** From this moment they are not found. Returns how many of them were live. */
async function markDropped(storage: Storage, agentId: string, filter: DocumentFilter): Promise<number> {
  const all = storage.db.selectFrom('_am_documents').where('agent_id', '=', agentId).where(filter);
  let live = 0;
  for (const { scope } of await all.select('scope').distinct().execute()) {
    live += await storage.transaction(async (tx) => {
      await lockScope(storage, tx, scope);
      const drop = tx
        .updateTable('_am_documents')
        .set({ state: 'dropped' })
        .where((eb) => eb.and({ agent_id: agentId, scope }))
        .where(filter);
      await drop.where('state', '=', 'staged').execute();
      return Number((await drop.where('state', '=', 'live').executeTakeFirst()).numUpdatedRows);
    });
    await storage.breathe();
  }
  return live;
}

export async function dropDocuments(storage: Storage, keeper: Keeper, filter: DocumentFilter): Promise<number> {
  const live = await markDropped(storage, keeper.agentId, filter);
  await sweepDropped(storage, keeper);
  return live;
}
