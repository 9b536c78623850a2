import type { Db } from '../../tables';

export async function upgradeJobs(tx: Db): Promise<void> {
  await tx.schema.createIndex('_am_jobs_owner').on('_am_jobs').columns(['owner_id', 'state']).execute();
}
