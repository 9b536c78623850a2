import type { Engine } from '../../engine';
import type { Db } from '../../tables';
import { upgradeJobs } from './jobs';
import { createUsage } from './usage';

export async function upgradeToSecondSchema(engine: Engine, tx: Db): Promise<void> {
  await upgradeJobs(tx);
  await createUsage(engine, tx);
}
