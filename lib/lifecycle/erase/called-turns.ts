import { sql } from 'kysely';
import { eventsTable, type MemoryRef } from '../../memory/memory-ref';
import { containsText } from '../../storage/contains-text';
import type { Storage } from '../../storage/storage';

/** A sub-agent's turn that is cut short records its end after its caller's. */
const OUTLIVES_CALLER_MS = 60_000;

export interface TurnSpan {
  runId: string;
  from: string;
  to: string;
}

export function spansOfTurns(
  { db }: Storage,
  { memory, runIds }: { memory: MemoryRef; runIds: string[] },
): Promise<TurnSpan[]> {
  return db
    .selectFrom(eventsTable(memory))
    .select([sql<string>`run_id`.as('runId'), sql<string>`min(time)`.as('from'), sql<string>`max(time)`.as('to')])
    .where('agent_id', '=', memory.agentId)
    .where('run_id', 'in', runIds)
    .groupBy('run_id')
    .execute();
}

/** Only a request's content names its caller, so the search is kept to the time in which the caller ran. */
export async function turnsCalledBy(
  storage: Storage,
  { memory, spans }: { memory: MemoryRef; spans: TurnSpan[] },
): Promise<string[]> {
  const called: string[] = [];
  for (const { runId, from, to } of spans) {
    const meanwhile = storage.db
      .selectFrom('_am_turns')
      .select('run_id')
      .where((eb) => eb.and({ store: memory.eventsStore, agent_id: memory.agentId }))
      .where('time', '>=', from)
      .where('time', '<=', new Date(Date.parse(to) + OUTLIVES_CALLER_MS).toISOString());
    const rows = await storage.db
      .selectFrom(eventsTable(memory))
      .select('run_id')
      .where('run_id', 'in', meanwhile)
      .where('method', '=', 'agent.request')
      .where(containsText(sql.ref('content'), `"callerRunId":${JSON.stringify(runId)}`))
      .execute();
    called.push(...rows.flatMap((row) => row.run_id ?? []));
    await storage.breathe();
  }
  return called;
}
