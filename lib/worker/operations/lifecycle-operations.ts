import type { ForgetCounts } from '../../lifecycle/counts';
import { spansOfTurns, turnsCalledBy } from '../../lifecycle/erase/called-turns';
import type { ForgetRequest } from '../../lifecycle/erase/forget';
import { listStoredAgents } from '../../lifecycle/erase/stored-agents';
import type { ImportRequest } from '../../lifecycle/transfer/apply-export';
import { type Conversation, type MemoryRef } from '../../memory/memory-ref';
import { turnsWithWords } from '../../memory/recall/turns-with-words';
import type { Storage } from '../../storage/storage';
import type { ExportSource } from '../../storage/stored-kind';
import type { Progress } from '../protocol';

type Report = (progress: Progress) => void;

// The kinds bring their schemas and an import its parser, so all of this is loaded on first use.

export const lifecycleOperations = {
  listStoredAgents,
  spansOfTurns,
  turnsCalledBy,
  turnsWithWords: (storage: Storage, request: Conversation & { about: string }) =>
    turnsWithWords(storage, request, request.about),

  backup: (storage: Storage, { name }: { name: string }, report: Report) =>
    storage.backup(name, (done, total) => {
      storage.checkOpen();
      report({ step: 'backing up', done, total });
    }),

  openExport: async (storage: Storage, request: Omit<ExportSource, 'storage'>) =>
    (await import('../../lifecycle/transfer/open-exports.js')).openExport({ ...request, storage }),
  readExport: async (_storage: Storage, { id }: { id: string }) =>
    (await import('../../lifecycle/transfer/open-exports.js')).readExport(id),
  closeExport: async (_storage: Storage, { id }: { id: string }) =>
    (await import('../../lifecycle/transfer/open-exports.js')).closeExport(id),

  forget: async (storage: Storage, request: ForgetRequest, report: Report): Promise<ForgetCounts> =>
    (await import('../../lifecycle/erase/forget.js')).forget(storage, request, ({ events, entities, relationships }) =>
      report({ step: 'forgetting', done: events + entities + relationships }),
    ),

  eraseTraces: async (storage: Storage): Promise<void> =>
    (await import('../../lifecycle/erase/forget.js')).eraseTraces(storage),

  async applyRetention(
    storage: Storage,
    { memory, days }: { memory: MemoryRef; days: number },
    report: Report,
  ): Promise<number> {
    const { applyRetention } = await import('../../lifecycle/erase/retention.js');
    return applyRetention(storage, memory, days, (done) => report({ step: 'deleting old events', done }));
  },

  async applyExport(storage: Storage, request: ImportRequest, report: Report) {
    const { applyExport } = await import('../../lifecycle/transfer/apply-export.js');
    return applyExport(storage, request, (step, done, total) => report({ step, done, total }));
  },
};
