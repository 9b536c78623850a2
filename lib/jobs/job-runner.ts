import { setMaxListeners } from 'node:events';
import { AgentError, toAgentError } from '../common/agent-error';
import { Poller } from '../common/poller';
import type { SummaryJob } from '../memory/history/summary';
import { conversationIn } from '../memory/memory-ref';
import type { Model } from '../model/model';
import type { ClaimedJob } from '../storage/jobs';
import type { JobReport } from '../worker/operations/job-operations';
import type { StorageClient } from '../worker/storage-client';
import type { JobContext, JobPayload } from './job-context';
import { extract, type ExtractionJob } from './learning/extract';
import { summarize } from './summary/summarize';

const JOBS_AT_ONCE = 4;
/** How soon a job is noticed that another agent or instance has queued, unblocked or left behind. */
const IDLE_MS = 3_000;

export interface JobRunnerOptions {
  agentId: string;
  client: StorageClient;
  model: Model;
  timeoutMs: number;
  tracePrompts: boolean;
  isAllowed(job: ClaimedJob, signal: AbortSignal): Promise<boolean>;
  /** A job has ended, so the next of its queue may run, whichever agent's it is. */
  onJobEnded(): void;
  onError(error: unknown): void;
  warn(message: string): void;
}

/** Works through one agent's durable jobs. */
export class JobRunner {
  private readonly running = new Set<Promise<void>>();
  private readonly stopping = new AbortController();
  private readonly poller: Poller;

  constructor(private readonly options: JobRunnerOptions) {
    setMaxListeners(0, this.stopping.signal);
    this.poller = new Poller(() => this.claimJobs(), options.onError);
  }

  wake(): void {
    this.poller.wake();
  }

  /** Running jobs stay in the database as they were, for the next start. */
  async stop(): Promise<void> {
    this.stopping.abort(new AgentError('interrupted', 'The flow was stopped.'));
    await this.poller.stop();
    await Promise.all(this.running);
  }

  private async claimJobs(): Promise<number> {
    const { client, agentId, onJobEnded, onError } = this.options;
    while (this.running.size < JOBS_AT_ONCE && !this.stopping.signal.aborted) {
      const claimed = await client.call('claimJob', { agentId });
      if ('waitMs' in claimed) return Math.min(claimed.waitMs ?? IDLE_MS, IDLE_MS);
      const run: Promise<void> = this.run(claimed as ClaimedJob<JobPayload>)
        .then(
          () => true,
          (error: unknown) => void onError(error),
        )
        .then((recorded) => {
          this.running.delete(run);
          // A job whose outcome could not be stored is due again at once. It waits for the next poll instead.
          if (recorded) onJobEnded();
        });
      this.running.add(run);
    }
    return IDLE_MS;
  }

  private async run(job: ClaimedJob<JobPayload>): Promise<void> {
    const { client } = this.options;
    const context = this.contextOf(job);
    try {
      if (job.kind === 'summary') await summarize(context as JobContext<SummaryJob>);
      else await extract(context as JobContext<ExtractionJob>);
    } catch (thrown) {
      const { code, message } = toAgentError(thrown, 'model-error');
      try {
        if (code === 'interrupted') return;
        const { willRetry } = await client.call('failJob', { ...context.report, message });
        if (!willRetry)
          this.options.warn(`A background ${job.kind} has failed for good; the Graph tab can retry it. ${message}`);
      } catch (error) {
        if (toAgentError(error, 'storage-error').code !== 'interrupted') throw error;
      } finally {
        await client.call('releaseLease', { lease: job.lease });
      }
    }
  }

  private contextOf(job: ClaimedJob<JobPayload>): JobContext<JobPayload> {
    const { client, model, timeoutMs, tracePrompts, isAllowed } = this.options;
    const { signal } = this.stopping;
    const { payload, sessionId, userId, ...ticket } = job;
    const report: JobReport = { job: ticket, ...conversationIn(payload.memory, { sessionId, userId }), events: [] };
    return {
      job,
      client,
      report,
      isAllowed: () => isAllowed(job, signal),
      async ask({ system, prompt, format }) {
        const messages = [{ role: 'user' as const, content: prompt }];
        const answer = await model.call({ system, messages, format, background: true, timeoutMs, signal });
        const { usage, durationMs } = answer;
        const traced = tracePrompts && { prompt: { system, messages } };
        report.events.push({
          method: 'model.call',
          content: { purpose: job.kind, model: model.name, usage, durationMs, ...traced },
        });
        if (!answer.cutOff) return answer;
        throw new AgentError(
          'model-error',
          "The answer was cut off at the token limit. Raise the model's maximum output tokens.",
        );
      },
    };
  }
}
