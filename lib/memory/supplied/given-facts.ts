import type { Selectable } from 'kysely';
import { callerOf, GROUP_SESSION_PREFIX } from '../../common/ids';
import { oneOf } from '../../storage/one-of';
import type { Storage } from '../../storage/storage';
import type { Db, FactRow } from '../../storage/tables';
import { toEvent } from '../events/event-rows';
import { factOwner, ownedBy, summaryOwner } from '../facts/fact-owner';
import { SUMMARY_KEY } from '../facts/fact-rules';
import { toFact, VISIBLE_FACT } from '../facts/facts';
import { readSummary } from '../history/summary';
import { eventsTable, factsTable, type MemoryRef } from '../memory-ref';
import type { PastCall } from '../memory-source';
import type { Given, GivenItem, Origin } from './given-types';

const LATEST_WRITES = 2_000;

type Row = Selectable<FactRow>;

/** By key: the latest write that the events of the fact's owner tell of. */
async function originsOf(db: Db, memory: MemoryRef, { scope, session_id, user_id }: Row): Promise<Map<string, Origin>> {
  const rows = await db
    .selectFrom(eventsTable(memory))
    .selectAll()
    .where((eb) => eb.and({ agent_id: memory.agentId, method: 'memory.write' }))
    .where((eb) => eb.and({ ...(scope === 'session' && { session_id }), ...(user_id !== '' && { user_id }) }))
    .orderBy('seq', 'desc')
    .limit(LATEST_WRITES)
    .execute();
  const origins = new Map<string, Origin>();
  for (const { method, content, time, agentId, sessionId, userId, runId } of rows.reverse().map(toEvent)) {
    if (method !== 'memory.write' || !Array.isArray(content.keys)) continue;
    const turn = runId === null ? undefined : { agentId, sessionId, userId, runId };
    for (const key of content.keys) origins.set(key, { time, turn });
  }
  return origins;
}

async function itemsOf(db: Db, memory: MemoryRef, rows: Row[]): Promise<GivenItem[]> {
  const byOwner = new Map<string, Map<string, Origin>>();
  const items: GivenItem[] = [];
  for (const row of rows) {
    const owner = JSON.stringify([row.session_id, row.user_id]);
    const origins = byOwner.get(owner) ?? (await originsOf(db, memory, row));
    byOwner.set(owner, origins);
    const { key, value } = toFact(row);
    const forGroup = row.session_id.startsWith(GROUP_SESSION_PREFIX) && row.user_id === '';
    items.push({
      text: `${key}: ${typeof value === 'string' ? value : JSON.stringify(value)}`,
      ref: { kind: 'fact', ...callerOf(row.session_id || null, row.user_id || null), key, forGroup },
      origins: [origins.get(key) ?? { time: row.updated_at }],
    });
  }
  return items;
}

/** The trace only counts a holder's facts, which may be thousands: they are those that stood before the call. */
export async function givenFacts(
  { db }: Storage,
  { memory, audience, supplied, time, isOwn }: PastCall,
): Promise<Given> {
  if (!isOwn || !supplied.facts || !audience.holder) return { items: [], count: 0 };
  const rows = await db
    .selectFrom(factsTable(memory))
    .selectAll()
    .where(ownedBy(factOwner(memory, audience)))
    .where(VISIBLE_FACT)
    .where('updated_at', '<', time)
    .orderBy('key')
    .execute();
  return { items: await itemsOf(db, memory, rows), count: supplied.facts };
}

export async function givenGroupFacts(storage: Storage, { memory, supplied, isOwn }: PastCall): Promise<Given> {
  const { groupFacts: count = 0, groupFactIds = [] } = supplied;
  if (!isOwn || count === 0) return { items: [], count: 0 };
  const rows = await storage.db
    .selectFrom(factsTable(memory))
    .selectAll()
    .where((eb) => eb.and({ agent_id: memory.agentId, scope: 'session' }))
    .where('session_id', 'like', `${GROUP_SESSION_PREFIX}%`)
    .where(oneOf(storage, 'written', groupFactIds.slice(0, count)))
    .orderBy('key')
    .execute();
  return { items: await itemsOf(storage.db, memory, rows), count };
}

export async function givenSummary(
  { db }: Storage,
  { memory, audience, supplied, time, isOwn }: PastCall,
): Promise<Given> {
  if (!isOwn || !supplied.summary) return { items: [], count: 0 };
  const row = await db
    .selectFrom(factsTable(memory))
    .select('updated_at')
    .where(ownedBy(summaryOwner(memory, audience)))
    .where('key', '=', SUMMARY_KEY)
    .where('updated_at', '<', time)
    .executeTakeFirst();
  if (!row) return { items: [], count: 1 };
  const { text } = await readSummary(db, memory, audience);
  const ref = { kind: 'fact', ...audience.caller, key: SUMMARY_KEY } as const;
  return { items: [{ text, ref, origins: [] }], count: 1 };
}
