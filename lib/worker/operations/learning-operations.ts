import { type Merge, mergeGraph } from '../../graph/merge/merge-graph';
import type { DroppedItem } from '../../graph/model/types';
import { completeJob } from '../../storage/jobs';
import type { Storage } from '../../storage/storage';
import { earlierMessages } from './earlier-messages';
import { type JobReport, recordJob } from './job-operations';

const MAX_DROPPED_IN_EVENT = 20;

export const learningOperations = {
  earlierMessages,

  commitExtraction: (storage: Storage, report: JobReport & { merge: Merge; dropped: DroppedItem[] }): Promise<void> =>
    completeJob(storage, report.job, async (tx) => {
      const graphOf = report.merge.graph.agentId;
      const merged = await mergeGraph(storage, tx, report.merge);
      const all = [...report.dropped, ...merged.dropped];
      const dropped = all.slice(0, MAX_DROPPED_IN_EVENT);
      await recordJob(storage, tx, report, [
        {
          method: 'graph.merge',
          content: { graphOf, counts: { ...merged.counts }, dropped, droppedCount: all.length },
        },
      ]);
      storage.announce({ agentId: graphOf, topic: 'graph' });
    }),
};
