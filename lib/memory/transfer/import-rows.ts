import { sql } from 'kysely';
import { groupBy } from '../../common/collections';
import { maskDeep } from '../../common/secrets';
import type { Storage } from '../../storage/storage';
import type { Db } from '../../storage/tables';
import type { MemoryEvent } from '../event-types';
import { appendEvents } from '../events';
import { factsTable, type MemoryRef } from '../memory-ref';
import type { ExportedFact } from './export-format';

/** Of two values for one key, the newer stays. Returns how many were added or replaced. */
export async function importFacts(tx: Db, memory: MemoryRef, facts: ExportedFact[]): Promise<number> {
  const table = factsTable(memory);
  const latest = groupBy(facts, ({ scope, sessionId, userId, key }) => JSON.stringify([scope, sessionId, userId, key]));
  const rows = [...latest.values()]
    .flatMap((alike) => alike.slice(-1))
    .map((fact) => ({
      agent_id: memory.agentId,
      scope: fact.scope,
      session_id: fact.sessionId ?? '',
      user_id: fact.userId ?? '',
      key: fact.key,
      kind: fact.kind,
      value: JSON.stringify(memory.redactSecrets ? maskDeep(fact.value) : fact.value),
      updated_at: fact.updatedAt,
      written: Date.parse(fact.updatedAt) * 1000,
      written_by: fact.writtenBy,
    }));
  const replaced = (['kind', 'value', 'updated_at', 'written', 'written_by'] as const).map((column) => [
    column,
    sql.ref(`excluded.${column}`),
  ]);
  const { numInsertedOrUpdatedRows } = await tx
    .insertInto(table)
    .values(rows)
    .onConflict((conflict) =>
      conflict
        .columns(['agent_id', 'scope', 'session_id', 'user_id', 'key'])
        .doUpdateSet(Object.fromEntries(replaced) as object)
        .whereRef(`${table}.updated_at`, '<', 'excluded.updated_at'),
    )
    .executeTakeFirst();
  return Number(numInsertedOrUpdatedRows);
}

export async function importEvents(
  storage: Storage,
  tx: Db,
  memory: MemoryRef,
  events: MemoryEvent[],
): Promise<number> {
  const stored = await appendEvents(storage, tx, memory, events);
  const runIds = stored.flatMap(({ method, runId }) => (method === 'review.request' && runId) || []);
  if (runIds.length === 0) return stored.length;
  // Reviews are not exported, so nothing would ever end such a pause, and retention would pass it over for good.
  await tx
    .updateTable('_am_turns')
    .set({ state: 'hidden' })
    .where((eb) => eb.and({ store: memory.eventsStore, state: 'paused' }))
    .where('run_id', 'in', runIds)
    .execute();
  return stored.length;
}
