import { learnPassages } from '../memory/documents/learn/learn-passages';
import type { EventBody } from '../memory/events/event-types';
import type { ClaimedJob } from '../storage/jobs';
import type { JobContext, JobPayload } from './job-context';
import { extract } from './learning/extract';
import { summarize } from './summary/summarize';

export interface JobFailure {
  message: string;
  attempt: number;
  willRetry: boolean;
}

export interface JobHandler {
  /** Ends the job with an operation that stores its result, or throws. */
  run(context: JobContext<never>): Promise<void>;
  /** What the trace says of a try that failed. */
  failureEvent(job: ClaimedJob, failure: JobFailure): EventBody;
}

export const JOB_HANDLERS: Record<ClaimedJob['kind'], JobHandler> = {
  extraction: {
    run: (context: JobContext<JobPayload>) =>
      ('document' in context.job.payload ? learnPassages : extract)(context as JobContext<never>),
    failureEvent: ({ ownerId }, failure) => ({ method: 'graph.error', content: { graphOf: ownerId, ...failure } }),
  },
  summary: {
    run: summarize,
    failureEvent: (_job, { attempt, message }) => ({
      method: 'agent.warning',
      content: { message: `The summary was not updated (try ${attempt}). ${message}` },
    }),
  },
};
