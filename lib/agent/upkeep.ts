import { DAY_MS } from '../common/parse-time';
import { Poller } from '../common/poller';
import type { Deployment } from '../deployment/deployment';
import { writableOwnerIds } from '../deployment/graph-access';
import { Indexer } from '../jobs/embedding/indexer';
import { JobRunner } from '../jobs/job-runner';
import type { JobPause } from '../jobs/outage';
import type { Model } from '../model/model';
import type { ClaimedJob } from '../storage/jobs';
import type { Progress } from '../worker/protocol';
import type { AgentHandle } from './agent-handle';

const RETENTION_EVERY_MS = 3_600_000;

export interface UpkeepOptions {
  backgroundModel: Model;
  onError(error: unknown): void;
  /** Null when the work has ended. */
  onProgress(progress: Progress | null): void;
  onPause(pause: JobPause | null): void;
}

/** What an agent does between turns: its jobs and its retention. */
export class Upkeep {
  readonly jobs: JobRunner;
  readonly indexer: Indexer;
  private readonly retention: Poller;
  private readonly revocation: Poller;

  constructor(
    private readonly agent: AgentHandle,
    private readonly deployment: Deployment,
    private readonly options: UpkeepOptions,
  ) {
    const { client, settings } = agent;
    const { backgroundModel: model, onError, onPause } = options;
    this.jobs = new JobRunner({
      agentId: settings.memory.agentId,
      client,
      model,
      timeoutMs: settings.timeoutMs,
      tracePrompts: settings.tracePrompts,
      isAllowed: (job, signal) => this.isAllowed(job, signal),
      onJobEnded: () => this.wakeNeighbours(),
      onError,
      onPause,
      warn: (message) => agent.warn(message),
    });
    this.indexer = new Indexer({
      client,
      memory: settings.memory,
      model: settings.meaningModels.embedding,
      onProgress: options.onProgress,
      onError,
      warn: (message) => agent.warn(message),
    });
    this.retention = new Poller(() => this.applyRetention(), onError);
    this.revocation = new Poller(() => this.dropUnsharedJobs(), onError);
  }

  /** After each deploy, which may have taken a share away. */
  start(): void {
    this.revocation.wake();
    this.indexer.wake();
    if (this.agent.settings.retentionDays > 0) this.retention.wake();
  }

  wake(): void {
    this.jobs.wake();
  }

  /** Retention is not awaited: it stops at its next step when the database closes. */
  async stop(): Promise<void> {
    void this.retention.stop();
    await Promise.all([this.jobs.stop(), this.revocation.stop(), this.indexer.stop()]);
  }

  private wakeNeighbours(): void {
    for (const other of this.agent.neighbours()) if (other.client === this.agent.client) other.wake();
  }

  private async isAllowed(job: ClaimedJob, signal: AbortSignal): Promise<boolean> {
    if (job.ownerId === job.agentId) return true;
    await this.deployment.whenSettled(signal);
    return writableOwnerIds(this.agent, job.userId === null).includes(job.ownerId);
  }

  private async dropUnsharedJobs(): Promise<number> {
    // Half of a deploy would look like a share taken away. Its end wakes this again.
    if (!this.deployment.isSettled) return RETENTION_EVERY_MS;
    const { client, settings } = this.agent;
    const { agentId } = settings.memory;
    const writerIds = [...this.agent.neighbours()]
      .filter((peer) => peer.client === client && writableOwnerIds(peer, false).includes(agentId))
      .map((peer) => peer.settings.memory.agentId);
    await client.call('dropUnsharedJobs', { agentId, writerIds, ownerIds: writableOwnerIds(this.agent, false) });
    this.jobs.wake();
    return RETENTION_EVERY_MS;
  }

  private async applyRetention(): Promise<number> {
    const { memory, retentionDays: days } = this.agent.settings;
    const { onProgress } = this.options;
    await this.agent.client.call('applyRetention', { memory, days }, onProgress).finally(() => onProgress(null));
    // A period of minutes is kept to as well as one of months.
    return Math.min(Math.max(1_000, (days * DAY_MS) / 10), RETENTION_EVERY_MS);
  }
}
