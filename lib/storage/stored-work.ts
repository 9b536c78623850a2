import { columnsOf, type StoredKind } from './stored-kind';

/** The database's own records, which are nobody's. */
export const storedSchema: StoredKind = { tables: ['_am_meta', '_am_stores'] };

/** Without its lease, a turn or a job that is running cannot commit. */
export const storedLeases: StoredKind = {
  tables: ['_am_leases'],

  async erase({ storage, memory }, subject) {
    const whose = { agent_id: memory.agentId, ...columnsOf(subject) };
    await storage.db
      .deleteFrom('_am_leases')
      .where((eb) => eb.and(whose))
      .execute();
  },
};

export const storedJobs: StoredKind = {
  tables: ['_am_jobs'],

  async erase({ storage, memory: { agentId }, count }, subject) {
    const jobs = storage.db
      .deleteFrom('_am_jobs')
      .where((eb) => eb('agent_id', '=', agentId).or('owner_id', '=', agentId))
      .where((eb) => eb.and(columnsOf(subject)));
    count('jobs', (await jobs.executeTakeFirst()).numDeletedRows);
  },

  async eraseTurns({ storage, memory, count }, runIds) {
    const jobs = storage.db.deleteFrom('_am_jobs').where('agent_id', '=', memory.agentId).where('run_id', 'in', runIds);
    count('jobs', (await jobs.executeTakeFirst()).numDeletedRows);
  },

  /** A failed job holds a copy of its turn. */
  async expire({ storage, memory, cutoff }) {
    const failed = storage.db
      .deleteFrom('_am_jobs')
      .where((eb) => eb.and({ agent_id: memory.agentId, state: 'failed' }));
    await failed.where('created_at', '<', cutoff).execute();
  },
};
