import type { EventBody } from '../../memory/events/event-types';
import { eventsOf } from '../../memory/events/events';
import { type Fold, queueFoldIfDue, readFold, type SummaryJob, writeFold } from '../../memory/history/summary';
import { hasTurn } from '../../memory/history/turn-index';
import type { Conversation } from '../../memory/memory-ref';
import {
  claimJob,
  completeJob,
  countJobs,
  dropUnsharedJobs,
  failJob,
  type JobTicket,
  listFailedJobs,
  retryJobs,
} from '../../storage/jobs';
import type { Storage } from '../../storage/storage';
import type { Db } from '../../storage/tables';
import { record } from './record';

/** A job's outcome. `events` are its model calls so far. */
export interface JobReport extends Conversation {
  job: JobTicket & { kind: 'extraction' | 'summary'; ownerId: string; runId: string | null };
  events: EventBody[];
}

export async function recordJob(storage: Storage, tx: Db, report: JobReport, outcome: EventBody[]): Promise<void> {
  const { runId } = report.job;
  // Retention may have taken the turn meanwhile, and would never come back for more of its events.
  const liveRunId = runId !== null && (await hasTurn(tx, report.memory, runId)) ? runId : null;
  await record(storage, tx, report, eventsOf(report.audience.caller, liveRunId, [...report.events, ...outcome]));
}

export const jobOperations = {
  claimJob: (storage: Storage, { agentId }: { agentId: string }) => claimJob(storage, agentId),

  countJobs: (storage: Storage, { agentId }: { agentId: string }) => countJobs(storage, agentId),

  listFailedJobs: (storage: Storage, { agentId, limit }: { agentId: string; limit: number }) =>
    listFailedJobs(storage, agentId, limit),

  retryJobs: (storage: Storage, { agentId, jobId }: { agentId: string; jobId?: string }) =>
    retryJobs(storage, agentId, jobId),

  dropUnsharedJobs,

  /** Ends a job that has nothing to store. */
  discardJob: (storage: Storage, report: JobReport): Promise<void> =>
    completeJob(storage, report.job, (tx) => recordJob(storage, tx, report, [])),

  failJob(storage: Storage, report: JobReport & { message: string }): Promise<{ willRetry: boolean }> {
    const { job, message } = report;
    return failJob(storage, job, message, async (tx, willRetry) => {
      const attempt = job.attempts + 1;
      const outcome: EventBody =
        job.kind === 'extraction'
          ? { method: 'graph.error', content: { graphOf: job.ownerId, message, attempt, willRetry } }
          : {
              method: 'agent.warning',
              content: { message: `The summary was not updated (try ${attempt}). ${message}` },
            };
      await recordJob(storage, tx, report, [outcome]);
      storage.announce({ agentId: job.ownerId, topic: 'graph' });
    });
  },

  readFold: (storage: Storage, request: Conversation & SummaryJob) => readFold(storage.db, request, request.audience),

  /** Also queues the next fold, if a batch is still waiting. */
  commitFold: (storage: Storage, report: JobReport & SummaryJob & { fold: Fold; messages: number }): Promise<void> =>
    completeJob(storage, report.job, async (tx) => {
      const { memory, audience, keep, fold, messages } = report;
      const written = await writeFold(storage, tx, memory, audience, fold);
      const folded: EventBody = { method: 'memory.summary', content: { throughRunId: fold.throughRunId, messages } };
      await recordJob(storage, tx, report, written ? [folded] : []);
      await queueFoldIfDue(storage, tx, { memory, keep }, audience);
    }),
};
