import { distinct, groupBy } from '../../common/collections';
import { groupOfSession } from '../../common/ids';
import { bytesOf, oneStepOf } from '../../storage/one-step';
import { columnsOf, type Erasure, type StoredKind, type Subject } from '../../storage/stored-kind';
import type { Db } from '../../storage/tables';
import { eventsTable, factsTable, type MemoryRef } from '../memory-ref';
import { eraseTurnFacts } from './erase-turn-facts';
import { ownedBy } from './fact-owner';
import { SUMMARY_KEY } from './fact-rules';
import { IN_GROUP } from './in-group';
import { factsTransfer } from './transfer-facts';

const FACTS_PER_STEP = 500;

/** Deletes the summaries of these sessions that all of their users share. They are made anew from the turns that are left. */
export async function eraseSharedSummaries(
  { memory, stores, count }: Erasure,
  tx: Db,
  sessionIds: string[],
): Promise<void> {
  const jobs = tx.deleteFrom('_am_jobs').where((eb) => eb.and({ agent_id: memory.agentId, kind: 'summary' }));
  await jobs.where('session_id', 'in', sessionIds).execute();
  for (const store of stores.facts) {
    const shared = { agent_id: memory.agentId, scope: 'session', user_id: '', key: SUMMARY_KEY } as const;
    const summaries = tx.deleteFrom(store as 'facts').where((eb) => eb.and(shared));
    count('facts', (await summaries.where('session_id', 'in', sessionIds).executeTakeFirst()).numDeletedRows);
  }
}

/** Under User scope each user has their own history in a session, and their own summary of it. */
export async function deleteFactsOfEmpty(tx: Db, memory: MemoryRef, sessionIds: string[]): Promise<void> {
  const facts = factsTable(memory);
  await tx
    .deleteFrom(facts)
    .where((eb) => eb.and({ agent_id: memory.agentId, scope: 'session' }))
    .where('session_id', 'in', sessionIds)
    .where((eb) => eb.or([eb.not(IN_GROUP), eb('key', '=', SUMMARY_KEY)]))
    .where(({ not, exists, selectFrom }) =>
      not(
        exists(
          selectFrom(`${eventsTable(memory)} as left`)
            .select('left.seq')
            .where('left.agent_id', '=', memory.agentId)
            .whereRef('left.session_id', '=', `${facts}.session_id`)
            .where((eb) => eb(`${facts}.user_id`, '=', '').or('left.user_id', '=', eb.ref(`${facts}.user_id`))),
        ),
      ),
    )
    .execute();
}

/** Returns how many went in this step. */
async function eraseSome(erasure: Erasure, db: Db, memory: MemoryRef, subject: Subject): Promise<number> {
  const { user_id, ...session } = columnsOf(subject);
  const found = await db
    .selectFrom(factsTable(memory))
    .select(['scope', 'session_id', 'user_id', 'key', bytesOf('value')])
    .where((eb) => eb.and({ agent_id: memory.agentId, ...session }))
    .where((eb) => (user_id === undefined ? eb.and([]) : eb.or({ user_id, written_by: user_id })))
    .limit(FACTS_PER_STEP)
    .execute();
  const facts = oneStepOf(found);
  // A group's summary may retell a member whose messages retention has taken.
  const groups = distinct(facts.map((fact) => fact.session_id)).filter((id) => groupOfSession(id) !== null);
  if (user_id !== undefined && groups.length > 0) await eraseSharedSummaries(erasure, db, groups);
  const byOwner = groupBy(facts, (fact) => JSON.stringify([fact.scope, fact.session_id, fact.user_id]));
  for (const owned of byOwner.values()) {
    const [{ scope, session_id, user_id: member }] = owned as [(typeof owned)[number]];
    const removal = db
      .deleteFrom(factsTable(memory))
      .where(ownedBy({ agent_id: memory.agentId, scope, session_id, user_id: member }));
    await removal
      .where(
        'key',
        'in',
        owned.map(({ key }) => key),
      )
      .execute();
  }
  return facts.length;
}

/** Facts have no age of their own: those of a session go with its last event, and those of a user or a group stay. */
export const storedFacts: StoredKind = {
  tables: ['facts'],

  async erase(erasure, subject) {
    const { storage, memory, stores, count } = erasure;
    for (const factsStore of stores.facts) {
      for (;;) {
        const deleted = await storage.transaction((tx) => eraseSome(erasure, tx, { ...memory, factsStore }, subject));
        if (deleted === 0) break;
        count('facts', deleted);
        await storage.breathe();
      }
    }
  },

  eraseTurns: eraseTurnFacts,
  transfer: factsTransfer,
};
