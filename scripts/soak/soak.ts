import type { StorageConfig } from '../../lib/storage/engine';
import { openStorage } from '../../lib/storage/storage';
import { startModelServer } from '../../harness/model-server';
import {
  checkCoverage,
  checkDocuments,
  checkDrained,
  checkIntegrity,
  checkJobs,
  checkLog,
  checkNotes,
  checkOutcomes,
  checkStored,
  checkUsage,
} from './checks';
import { faultsOf, startFaultyMcp } from './faulty-helpers';
import { faultyModel } from './faulty-model';
import { Findings } from './findings';
import { Instance } from './instance';
import { runClosingRound, runLoad } from './load';
import type { Disruption, Plan } from './plan';

/** One run on an empty database: one Node-RED process on SQLite, two on PostgreSQL. */
export async function soak(plan: Plan, config: StorageConfig): Promise<Findings> {
  const findings = new Findings();
  const server = await startModelServer({ script: faultyModel(plan, findings) });
  server.embed(faultsOf('embedding', plan, findings));
  server.rerank(faultsOf('reranking', plan, findings));
  const mcp = await startFaultyMcp(plan, findings);
  const instances: Instance[] = [];

  function disrupt(instance: Instance, disruption: Disruption): Promise<void> {
    findings.count(disruption === 'kill' ? 'kills' : 'redeploys');
    if (disruption !== 'kill') return instance.redeploy(disruption);
    return instance.killAndRestart(() => config.engine === 'sqlite' && checkIntegrity(config.file, findings));
  }

  try {
    const processes = config.engine === 'sqlite' ? 1 : 2;
    while (instances.length < processes)
      instances.push(await Instance.start({ model: server.url, mcp: mcp.url }, config));
    const sent = await runLoad(plan, instances, disrupt);
    const storage = await openStorage(config);
    try {
      await checkDrained(storage.db, plan.drainMs, findings);
      sent.push(...(await runClosingRound(plan, instances)));
      await checkDrained(storage.db, plan.drainMs, findings);
      const outcomes = instances.flatMap((instance) => instance.outcomes());
      const answered = checkOutcomes(sent, outcomes, findings);
      await checkJobs(storage.db, answered, findings);
      await checkDocuments(storage.db, outcomes, findings);
      await checkStored(storage.db, answered, findings);
      await checkNotes(storage.db, answered, findings);
      await checkUsage(storage.db, answered, findings);
      for (const { nodeRed } of instances) checkLog(nodeRed.log(), outcomes, findings);
    } finally {
      await storage.close();
    }
    for (const { message } of server.rejections)
      findings.fail('no other error', `The model server refused: ${message}`);
    checkCoverage(findings);
    return findings;
  } finally {
    await Promise.all([server.close(), mcp.close(), ...instances.map(({ nodeRed }) => nodeRed.dispose())]);
  }
}
