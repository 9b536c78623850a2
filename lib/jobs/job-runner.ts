import { setMaxListeners } from 'node:events';
import { AgentError, InternalError, toAgentError } from '../common/agent-error';
import { Poller } from '../common/poller';
import { readsGroups } from '../memory/audience';
import { conversationIn } from '../memory/memory-ref';
import type { Model } from '../model/model';
import { ModelError } from '../model/model-error';
import type { ClaimedJob } from '../storage/jobs';
import type { JobReport } from '../worker/operations/job-operations';
import type { StorageClient } from '../worker/storage-client';
import type { JobContext, JobPayload } from './job-context';
import { JOB_HANDLERS } from './job-handlers';
import { type JobPause, Outage } from './outage';

const JOBS_AT_ONCE = 4;
/** How soon a job is noticed that another agent or instance has queued, unblocked or left behind. */
const IDLE_MS = 3_000;
/** The wait before each further try. One more failure than these leaves the job as failed. */
const RETRY_DELAYS_MS = [1_000, 4_000, 16_000, 64_000];
/** How often a request that the server found too long is made again at half the size. */
const MAX_HALVINGS = 3;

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
  onPause(pause: JobPause | null): void;
  warn(message: string): void;
}

/** Works through one agent's durable jobs. */
export class JobRunner {
  private readonly running = new Set<Promise<void>>();
  private readonly stopping = new AbortController();
  private readonly poller: Poller;
  private readonly outage = new Outage();

  constructor(private readonly options: JobRunnerOptions) {
    setMaxListeners(0, this.stopping.signal);
    this.poller = new Poller(() => this.claimJobs(), options.onError);
  }

  wake(): void {
    this.poller.wake();
  }

  /** Set while no job is tried. */
  get pause(): JobPause | null {
    return this.outage.waitMs > 0 ? this.outage.pause : null;
  }

  retryNow(): void {
    this.outage.cutShort();
    this.wake();
  }

  onModelAnswered(): void {
    const wasPaused = this.outage.pause !== null;
    this.outage.onAnswer();
    if (!wasPaused) return;
    this.options.onPause(this.outage.pause);
    this.wake();
  }

  /** Running jobs stay in the database as they were, for the next start. */
  async stop(): Promise<void> {
    this.stopping.abort(new AgentError('interrupted', 'The flow was stopped.'));
    await this.poller.stop();
    await Promise.all(this.running);
  }

  private async claimJobs(): Promise<number> {
    const { client, agentId, onJobEnded, onError } = this.options;
    // One job is enough to find out whether the model is back.
    while (this.running.size < (this.outage.pause ? 1 : JOBS_AT_ONCE) && !this.stopping.signal.aborted) {
      if (this.outage.waitMs > 0) return this.outage.waitMs;
      const claimed = await client.call('claimJob', { agentId });
      if ('waitMs' in claimed) {
        // The jobs that waited were forgotten, or done by another instance, unless one has failed during this claim.
        const isOver = claimed.waitMs === null && this.outage.waitMs === 0;
        if (isOver && this.outage.pause) this.options.onPause((this.outage.pause = null));
        return Math.min(claimed.waitMs ?? IDLE_MS, IDLE_MS);
      }
      // The model may have asked for a wait during this claim.
      if (this.outage.waitMs > 0) {
        await client.call('releaseLease', { lease: claimed.lease });
        continue;
      }
      const { isLast, ...job } = claimed;
      const run: Promise<void> = this.run(job as ClaimedJob<JobPayload>)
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
      if (isLast) break;
    }
    return IDLE_MS;
  }

  private async run(job: ClaimedJob<JobPayload>): Promise<void> {
    const { client, model } = this.options;
    const { payload, sessionId, userId, ...ticket } = job;
    const report: JobReport = { job: ticket, ...conversationIn(payload.memory, { sessionId, userId }), events: [] };
    for (let halvings = 0, promptChars = model.promptChars; ; halvings += 1) {
      let sentChars = promptChars;
      try {
        const context = this.contextOf(job, report, promptChars, (chars) => (sentChars = chars));
        return await JOB_HANDLERS[job.kind].run(context as JobContext<never>);
      } catch (thrown) {
        promptChars = Math.floor(sentChars / 2);
        if (thrown instanceof ModelError && thrown.kind === 'overflow' && halvings < MAX_HALVINGS) continue;
        return await this.recordFailure(job, report, toAgentError(thrown))
          .catch((error: unknown) => {
            if (toAgentError(error).code !== 'interrupted') throw error;
          })
          .finally(() => client.call('releaseLease', { lease: job.lease }));
      }
    }
  }

  private async recordFailure(job: ClaimedJob, report: JobReport, error: AgentError): Promise<void> {
    const { client, warn, onPause, onError } = this.options;
    const { code, message } = error;
    if (code === 'interrupted') return;
    if (error instanceof InternalError) onError(error);
    const outage = this.outage.blame(job.id, error);
    if (outage) {
      onPause(this.outage.pause);
      warn(`Learning is paused, and goes on by itself when the model answers again. ${message}`);
      return client.call('postponeJob', { ...report, waitMs: outage.stepsBackMs });
    }
    const retryInMs = RETRY_DELAYS_MS[job.attempts] ?? null;
    const failure = { message, attempt: job.attempts + 1, willRetry: retryInMs !== null };
    const events = [...report.events, JOB_HANDLERS[job.kind].failureEvent(job, failure)];
    await client.call('failJob', { ...report, events, message, retryInMs });
    if (retryInMs === null)
      warn(`A background ${job.kind} has failed for good; the Graph tab can retry it. ${message}`);
  }

  private contextOf(
    job: ClaimedJob<JobPayload>,
    report: JobReport,
    promptChars: number,
    onSend: (chars: number) => void,
  ): JobContext<JobPayload> {
    const { client, model, timeoutMs, tracePrompts, isAllowed } = this.options;
    const { signal } = this.stopping;
    const warn = (message: string): void => {
      report.events.push({ method: 'agent.warning', content: { message } });
      this.options.warn(message);
    };
    return {
      job,
      client,
      report,
      promptChars,
      warn,
      isAllowed: () => isAllowed(job, signal),
      ask: async ({ system, prompt, format }) => {
        const messages = [{ role: 'user' as const, content: prompt }];
        onSend(system.length + prompt.length + JSON.stringify(format ?? '').length);
        const answer = await model.call({ system, messages, format, background: true, timeoutMs, signal });
        this.onModelAnswered();
        const usage = { ...answer.usage, cachedTokens: answer.cachedTokens };
        const traced = tracePrompts && !readsGroups(report.audience) && { prompt: { system, messages } };
        report.events.push({
          method: 'model.call',
          content: { purpose: job.kind, model: model.name, usage, durationMs: answer.durationMs, ...traced },
        });
        answer.warnings.forEach(warn);
        if (!answer.cutOff) return answer;
        throw new AgentError(
          'model-error',
          "The answer was cut off at the token limit. Raise the model's maximum output tokens.",
        );
      },
    };
  }
}
