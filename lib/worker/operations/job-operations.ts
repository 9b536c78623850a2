import type { EventBody } from '../../memory/events/event-types';
import { eventsOf } from '../../memory/events/events';
import {
  queueSummaryIfDue,
  readSummaryWork,
  type SummaryJob,
  type SummaryUpdate,
  writeSummary,
} from '../../memory/history/summary';
import { hasTurn } from '../../memory/history/turn-index';
import type { Conversation } from '../../memory/memory-ref';
import { claimJob } from '../../storage/claim-job';
import {
  type ClaimedJob,
  completeJob,
  countJobs,
  dropUnsharedJobs,
  failJob,
  type JobTicket,
  listFailedJobs,
  postponeJob,
  retryJobs,
} from '../../storage/jobs';
import type { Storage } from '../../storage/storage';
import type { Db } from '../../storage/tables';
import { record } from './record';

/** A job's outcome. `events` are its model calls so far. */
export interface JobReport extends Conversation {
  job: JobTicket & { kind: ClaimedJob['kind']; ownerId: string; runId: string | null };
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

  countJobs: (storage: Storage, { agentId, pausedIds }: { agentId: string; pausedIds?: string[] }) =>
    countJobs(storage, agentId, pausedIds),

  listFailedJobs: (storage: Storage, { agentId, limit }: { agentId: string; limit: number }) =>
    listFailedJobs(storage, agentId, limit),

  retryJobs: (storage: Storage, { agentId, jobId }: { agentId: string; jobId?: string }) =>
    retryJobs(storage, agentId, jobId),

  dropUnsharedJobs,

  /** Ends a job that has nothing to store. */
  discardJob: (storage: Storage, report: JobReport): Promise<void> =>
    completeJob(storage, report.job, (tx) => recordJob(storage, tx, report, [])),

  failJob: (storage: Storage, report: JobReport & { message: string; retryInMs: number | null }): Promise<void> =>
    failJob(storage, report.job, report, async (tx) => {
      await recordJob(storage, tx, report, []);
      storage.announce({ agentId: report.job.ownerId, topic: 'graph' });
    }),

  postponeJob: (storage: Storage, report: JobReport & { waitMs: number }): Promise<void> =>
    postponeJob(storage, report.job, report.waitMs, async (tx) => {
      await recordJob(storage, tx, report, []);
      storage.announce({ agentId: report.job.ownerId, topic: 'graph' });
    }),

  readSummaryWork: (storage: Storage, request: Conversation & SummaryJob) =>
    readSummaryWork(storage.db, request, request.audience),

  /** Also queues the next update, if a batch is still waiting. */
  commitSummary: (
    storage: Storage,
    report: JobReport & SummaryJob & { update: SummaryUpdate; messages: number },
  ): Promise<void> =>
    completeJob(storage, report.job, async (tx) => {
      const { memory, audience, keep, update, messages } = report;
      const written = await writeSummary(storage, tx, memory, audience, update);
      const summarized: EventBody = {
        method: 'memory.summary',
        content: { throughRunId: update.throughRunId, messages },
      };
      await recordJob(storage, tx, report, written ? [summarized] : []);
      await queueSummaryIfDue(storage, tx, { memory, keep }, audience);
    }),
};
