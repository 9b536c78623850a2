import { type CoveredLayer, coveredLayers } from '../../graph/store/covered-layers';
import { exportEntities, exportRelationships } from '../../graph/store/export-layer';
import { eraseTraces, forget, type ForgetCounts, type ForgetRequest } from '../../lifecycle/erase/forget';
import { applyRetention } from '../../lifecycle/erase/retention';
import { listStoredAgents } from '../../lifecycle/erase/stored-agents';
import { columnsOf } from '../../lifecycle/erase/subject';
import type { MemoryRef } from '../../memory/memory-ref';
import type { ImportRequest } from '../../lifecycle/transfer/apply-export';
import { exportEvents, exportFacts } from '../../lifecycle/transfer/export-pages';
import type { Storage } from '../../storage/storage';
import type { Progress } from '../protocol';

type Report = (progress: Progress) => void;

export const lifecycleOperations = {
  exportFacts,
  exportEvents,
  exportEntities,
  exportRelationships,
  listStoredAgents,
  eraseTraces,

  layersToExport: (
    storage: Storage,
    { agentId, userId }: { agentId: string; userId: string | null },
  ): Promise<CoveredLayer[]> => coveredLayers(storage.db, agentId, columnsOf({ userId, sessionId: null })),

  forget: (storage: Storage, request: ForgetRequest, report: Report): Promise<ForgetCounts> =>
    forget(storage, request, ({ events, entities, relationships }) =>
      report({ step: 'forgetting', done: events + entities + relationships }),
    ),

  applyRetention: (
    storage: Storage,
    { memory, days }: { memory: MemoryRef; days: number },
    report: Report,
  ): Promise<number> => applyRetention(storage, memory, days, (done) => report({ step: 'deleting old events', done })),

  async applyExport(storage: Storage, request: ImportRequest, report: Report) {
    // Its parser is loaded only for an import.
    const { applyExport } = await import('../../lifecycle/transfer/apply-export.js');
    return applyExport(storage, request, (step, done, total) => report({ step, done, total }));
  },
};
