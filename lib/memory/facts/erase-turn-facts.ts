import { sql } from 'kysely';
import { groupOfSession } from '../../common/ids';
import { ofAgentUnindexed } from '../../storage/of-agent';
import type { Erasure } from '../../storage/stored-kind';
import type { Db } from '../../storage/tables';
import { audienceOf } from '../audience';
import type { EventContents } from '../events/event-types';
import { readSummary } from '../history/summary';
import { factsTable } from '../memory-ref';
import { type FactOwner, ownedBy, summaryOwner } from './fact-owner';
import { SUMMARY_KEY } from './fact-rules';

/** An event names only the key. The memory may have had the other scope then, and a group's fact may be everyone's. */
function possibleOwners(session_id: string, userId: string | null): Omit<FactOwner, 'agent_id'>[] {
  const user_id = userId ?? '';
  const ofSession = { scope: 'session', session_id, user_id: '' } as const;
  return [
    ofSession,
    groupOfSession(session_id) === null ? { scope: 'user', session_id: '', user_id } : { ...ofSession, user_id },
  ];
}

/** A fact of that key from before the turn, or one that was written again since, is not the turn's. */
async function eraseWritten(
  { storage: { db }, memory, stores, count }: Erasure,
  eventsStore: string,
  runIds: string[],
): Promise<void> {
  const writes = await db
    .selectFrom(eventsStore as 'events')
    .selectAll()
    .select(
      sql<string>`(select min(time) from ${sql.id(eventsStore)} as turn where turn.run_id = ${sql.id(eventsStore)}.run_id)`.as(
        'began',
      ),
    )
    .where((eb) => eb.and({ agent_id: memory.agentId, method: 'memory.write' }))
    .where('run_id', 'in', runIds)
    .execute();
  for (const { content, began, time, session_id, user_id } of writes) {
    const { keys, deleted } = JSON.parse(content) as EventContents['memory.write'];
    if (deleted || !Array.isArray(keys) || keys.length === 0) continue;
    const owners = possibleOwners(session_id, user_id);
    for (const store of stores.facts) {
      const removal = db
        .deleteFrom(store as 'facts')
        .where((eb) => eb.or(owners.map((owner) => ownedBy({ agent_id: memory.agentId, ...owner })(eb))))
        .where('key', 'in', keys)
        .where('written_by', user_id === null ? 'is' : '=', user_id)
        .where((eb) => eb.between('updated_at', began, time));
      count('facts', (await removal.executeTakeFirst()).numDeletedRows);
    }
  }
}

/** A summary cannot be taken apart, so one that retells any of the turns is made anew from those that are left. */
async function eraseSummaries({ memory, stores, count }: Erasure, tx: Db, runIds: string[]): Promise<void> {
  const { agentId: agent_id } = memory;
  const turns = await tx
    .selectFrom('_am_turns')
    .select(['store', 'session_id', 'user_id', (eb) => eb.fn.min('position').as('position')])
    .where('store', 'in', stores.events)
    .where(ofAgentUnindexed(agent_id))
    .where('run_id', 'in', runIds)
    .groupBy(['store', 'session_id', 'user_id'])
    .execute();
  for (const { store: eventsStore, session_id, user_id, position } of turns) {
    // First, because a job that is running may be reading them.
    await tx
      .deleteFrom('_am_jobs')
      .where((eb) => eb.and({ agent_id, session_id, kind: 'summary' }))
      .execute();
    for (const factsStore of stores.facts) {
      const then = { ...memory, factsStore, eventsStore };
      for (const scope of ['session', 'user'] as const) {
        const audience = audienceOf({ scope }, { sessionId: session_id, userId: user_id });
        if ((await readSummary(tx, then, audience)).position < position) continue;
        const removal = tx.deleteFrom(factsTable(then)).where(ownedBy(summaryOwner(then, audience)));
        count('facts', (await removal.where('key', '=', SUMMARY_KEY).executeTakeFirst()).numDeletedRows);
      }
    }
  }
}

export async function eraseTurnFacts(erasure: Erasure, runIds: string[]): Promise<void> {
  for (const eventsStore of erasure.stores.events) await eraseWritten(erasure, eventsStore, runIds);
  await erasure.storage.transaction((tx) => eraseSummaries(erasure, tx, runIds));
}
