import type { Engine } from '../../engine';
import type { Db } from '../../tables';
import { createDocuments } from './documents';
import { upgradeGraph } from './graph';
import { upgradeJobs } from './jobs';
import { upgradeSearch } from './search';
import { createUsage } from './usage';

export async function upgradeToSecondSchema(engine: Engine, tx: Db): Promise<void> {
  await upgradeJobs(tx);
  await createUsage(engine, tx);
  await upgradeSearch(engine, tx);
  await upgradeGraph(engine, tx);
  await createDocuments(engine, tx);
}
