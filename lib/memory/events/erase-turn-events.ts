import { sql } from 'kysely';
import { distinct, groupBy } from '../../common/collections';
import { containsText } from '../../storage/contains-text';
import { oneOf } from '../../storage/one-of';
import { bytesOf, oneStepOf } from '../../storage/one-step';
import { ofAgentUnindexed } from '../../storage/of-agent';
import type { Storage } from '../../storage/storage';
import type { Erasure } from '../../storage/stored-kind';
import type { Db, EventRow } from '../../storage/tables';
import { unindexTurns } from '../history/turn-index';
import { eventsTable, type MemoryRef } from '../memory-ref';

const CALLS_PER_STEP = 500;

type Start = Pick<EventRow, 'session_id' | 'user_id'> & { seq: number };

/** Events cannot be updated, so each is stored again in its place. Returns the last call's number. */
async function dropSomePrompts(
  storage: Storage,
  tx: Db,
  memory: MemoryRef,
  whose: Partial<Omit<Start, 'seq'>>,
  after: number,
): Promise<number | undefined> {
  const calls = await tx
    .selectFrom(eventsTable(memory))
    .select(['seq', bytesOf('content')])
    .where((eb) => eb.and({ agent_id: memory.agentId, method: 'model.call', ...whose }))
    .where('seq', '>', after)
    .orderBy('seq')
    .limit(CALLS_PER_STEP)
    .execute();
  const seqs = oneStepOf(calls).map(({ seq }) => seq);
  const rows = await tx
    .deleteFrom(eventsTable(memory))
    .where(oneOf(storage, 'seq', seqs))
    .where(containsText(sql.ref('content'), '"prompt":{'))
    .returningAll()
    .execute();
  for (const row of rows) {
    const kept = { ...row, content: JSON.stringify({ ...(JSON.parse(row.content) as object), prompt: undefined }) };
    await sql`insert into ${sql.id(eventsTable(memory))} (${sql.join(Object.keys(kept).map((column) => sql.id(column)))})
      ${storage.givenSequence} values (${sql.join(Object.values(kept))})`.execute(tx);
  }
  return seqs.at(-1);
}

/** A later prompt of the session, or of the user, may quote the turn as history, memory or recalled text. */
async function dropLaterPrompts(
  storage: Storage,
  memory: MemoryRef,
  { session_id, user_id, seq }: Start,
): Promise<void> {
  for (const whose of user_id === null ? [{ session_id }] : [{ session_id }, { user_id }]) {
    for (let after: number | undefined = seq; after !== undefined; await storage.breathe()) {
      const from: number = after;
      after = await storage.transaction((tx) => dropSomePrompts(storage, tx, memory, whose, from));
    }
  }
}

export async function eraseTurnEvents(
  { storage, memory: present, stores, count }: Erasure,
  runIds: string[],
): Promise<void> {
  for (const eventsStore of stores.events) {
    const memory = { ...present, eventsStore };
    const turns = await storage.db
      .selectFrom(eventsTable(memory))
      .select([sql<string>`run_id`.as('run_id'), 'session_id', 'user_id', sql<number>`min(seq)`.as('seq')])
      .where(ofAgentUnindexed(memory.agentId))
      .where('run_id', 'in', runIds)
      .groupBy(['run_id', 'session_id', 'user_id'])
      .orderBy(sql`min(seq)`)
      .execute();
    if (turns.length === 0) continue;
    for (const [first] of groupBy(turns, (turn) => JSON.stringify([turn.session_id, turn.user_id])).values())
      await dropLaterPrompts(storage, memory, first as Start);
    // An id may be that of another agent's turn in the same store.
    const own = distinct(turns.map((turn) => turn.run_id));
    await storage.transaction(async (tx) => {
      await unindexTurns(storage, tx, memory, own);
      const removal = tx
        .deleteFrom(eventsTable(memory))
        .where('agent_id', '=', memory.agentId)
        .where('run_id', 'in', own);
      count('events', (await removal.executeTakeFirst()).numDeletedRows);
    });
  }
}
