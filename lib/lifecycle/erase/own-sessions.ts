import { sql } from 'kysely';
import { distinct } from '../../common/collections';
import { groupOfSession } from '../../common/ids';
import { byAnother } from '../../memory/events/by-another';
import { columnsOf, type Erasure, type StoredKind, type Subject } from '../../storage/stored-kind';

async function sessionsOf({ storage, memory, stores }: Erasure, subject: Subject): Promise<string[]> {
  const { db } = storage;
  const used: string[] = [];
  for (const store of stores.events) {
    const sessions = db
      .selectFrom(store as 'events')
      // With the bare column, SQLite walks the index of all sessions for its order, instead of the user's own rows.
      .select(sql<string>`session_id || ''`.as('session_id'))
      .distinct();
    const rows = await sessions.where((eb) => eb.and({ agent_id: memory.agentId, ...columnsOf(subject) })).execute();
    used.push(...rows.map((row) => row.session_id));
  }
  const own: string[] = [];
  for (const sessionId of distinct(used).filter((id) => groupOfSession(id) === null)) {
    let isShared = false;
    for (const store of stores.events) {
      const others = db
        .selectFrom(store as 'events')
        .select('seq')
        .where((eb) => eb.and({ agent_id: memory.agentId, session_id: sessionId }))
        .where(byAnother(subject.userId));
      isShared ||= (await others.limit(1).executeTakeFirst()) !== undefined;
    }
    if (!isShared) own.push(sessionId);
    await storage.breathe();
  }
  return own;
}

/** A session in which nobody else has spoken or written goes with its user. A group is never theirs. */
export const ownSessions: StoredKind = {
  tables: [],

  async erase(erasure, subject) {
    if (subject.userId === null) return;
    for (const sessionId of await sessionsOf(erasure, subject)) await erasure.sweep({ sessionId, userId: null });
  },
};
