import { mergeGraph } from '../../../graph/merge/merge-graph';
import type { GraphItems } from '../../../graph/model/types';
import { completeJob } from '../../../storage/jobs';
import type { Storage } from '../../../storage/storage';
import { type JobReport, recordJob } from '../../../worker/operations/job-operations';
import { isInState } from '../document-versions';
import { NOBODY, queueReading, type ReadingJob } from './reading-job';

/** Merges what some passages state, and queues the rest, unless the document has gone meanwhile. */
export function commitReading(
  storage: Storage,
  report: JobReport & { reading: ReadingJob; items: GraphItems; next: number },
): Promise<void> {
  const { reading, items, next } = report;
  const { document, graph, exclusiveRelations, memory } = reading;
  const { agent_id: agentId, run_id: runId, session_id: sessionId, updated_at: time } = document;
  return completeJob(storage, report.job, async (tx) => {
    if (await isInState(storage, tx, document, 'live')) {
      const source = { agentId, runId, sessionId, userId: document.user_id ?? document.added_by, time };
      const rules = { exclusiveRelations, redactSecrets: memory.redactSecrets };
      await mergeGraph(storage, tx, { graph, speaker: NOBODY, source, items, ...rules });
      if (next < document.passages) await queueReading(storage, tx, document, reading, next);
    }
    await recordJob(storage, tx, report, []);
    storage.announce({ agentId, topic: 'graph' });
  });
}
