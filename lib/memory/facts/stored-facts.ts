import { columnsOf, type Erasure, type StoredKind } from '../../storage/stored-kind';
import type { Db } from '../../storage/tables';
import { eventsTable, factsTable, type MemoryRef } from '../memory-ref';
import { eraseTurnFacts } from './erase-turn-facts';
import { SUMMARY_KEY } from './fact-rules';
import { factsTransfer } from './transfer-facts';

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

/** Facts have no age of their own: those of a session go with its last event. */
export const storedFacts: StoredKind = {
  tables: ['facts'],

  async erase({ storage, memory, stores, count }, subject) {
    const { user_id, ...session } = columnsOf(subject);
    for (const store of stores.facts) {
      let removal = storage.db
        .deleteFrom(store as 'facts')
        .where((eb) => eb.and({ agent_id: memory.agentId, ...session }));
      if (user_id !== undefined)
        removal = removal.where((eb) => eb('user_id', '=', user_id).or('written_by', '=', user_id));
      count('facts', (await removal.executeTakeFirst()).numDeletedRows);
    }
  },

  eraseTurns: eraseTurnFacts,
  transfer: factsTransfer,
};
