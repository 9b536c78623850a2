import { sql } from 'kysely';
import { groupBy } from '../../common/collections';
import { isRecord } from '../../common/json';
import { maskDeep } from '../../common/secrets';
import { audienceOf } from '../../memory/audience';
import type { MemoryEvent } from '../../memory/events/event-types';
import { appendEvents } from '../../memory/events/events';
import { SUMMARY_KEY } from '../../memory/facts/fact-rules';
import { historyTurns } from '../../memory/history/history';
import { hasTurn, hidePausedTurns } from '../../memory/history/turn-index';
import { factsTable, type MemoryRef } from '../../memory/memory-ref';
import type { Storage } from '../../storage/storage';
import type { Db } from '../../storage/tables';
import type { ExportedFact } from './export-format';

/** A summary stands for all turns before its last, so it would hide those that the session has here and it never saw. */
async function wouldHideTurns(
  tx: Db,
  memory: MemoryRef,
  { key, value, sessionId, userId }: ExportedFact,
): Promise<boolean> {
  if (key !== SUMMARY_KEY || sessionId === null || !isRecord(value)) return false;
  const turns = historyTurns(tx, memory, audienceOf({ scope: 'user' }, { sessionId, userId }), 0);
  return (
    (await turns.limit(1).executeTakeFirst()) !== undefined && !(await hasTurn(tx, memory, String(value.throughRunId)))
  );
}

/** Of two values for one key, the newer stays. Returns how many were added or replaced. */
export async function importFacts(tx: Db, memory: MemoryRef, given: ExportedFact[]): Promise<number> {
  const facts: ExportedFact[] = [];
  for (const fact of given) if (!(await wouldHideTurns(tx, memory, fact))) facts.push(fact);
  if (facts.length === 0) return 0;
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
  const stored = await appendEvents(storage, tx, memory, events, { isImport: true });
  const runIds = stored.flatMap(({ method, runId }) => (method === 'review.request' && runId) || []);
  // Reviews are not exported.
  await hidePausedTurns(tx, memory, runIds);
  return stored.length;
}
