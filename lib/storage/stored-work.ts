import type { Expression, ExpressionBuilder, SqlBool } from 'kysely';
import type { Storage } from './storage';
import { columnsOf, type StoredKind } from './stored-kind';
import type { Tables } from './tables';

const JOBS_PER_STEP = 500;

type JobFilter = (eb: ExpressionBuilder<Tables, '_am_jobs'>) => Expression<SqlBool>;

async function deleteJobs(storage: Storage, filter: JobFilter): Promise<number> {
  const { db } = storage;
  const some = db.selectFrom('_am_jobs').select('seq').where(filter).limit(JOBS_PER_STEP);
  for (let total = 0; ; await storage.breathe()) {
    const { numDeletedRows } = await db.deleteFrom('_am_jobs').where('seq', 'in', some).executeTakeFirst();
    if (!numDeletedRows) return total;
    total += Number(numDeletedRows);
  }
}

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
    const isTheirs: JobFilter = (eb) =>
      eb.and([eb.or({ agent_id: agentId, owner_id: agentId }), eb.and(columnsOf(subject))]);
    count('jobs', await deleteJobs(storage, isTheirs));
  },

  async eraseTurns({ storage, memory, count }, runIds) {
    const jobs = storage.db.deleteFrom('_am_jobs').where('agent_id', '=', memory.agentId).where('run_id', 'in', runIds);
    count('jobs', (await jobs.executeTakeFirst()).numDeletedRows);
  },

  /** A failed job holds a copy of its turn. */
  async expire({ storage, memory, cutoff }) {
    await deleteJobs(storage, (eb) =>
      eb.and({ agent_id: memory.agentId, state: 'failed' }).and('created_at', '<', cutoff),
    );
  },
};
