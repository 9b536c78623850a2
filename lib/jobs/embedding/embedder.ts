import { Poller } from '../../common/poller';
import type { MemoryRef } from '../../memory/memory-ref';
import type { Model } from '../../model/model';
import { ModelError } from '../../model/model-error';
import type { Change } from '../../storage/engine';
import type { Progress } from '../../worker/protocol';
import { memoryChanges, type StorageClient } from '../../worker/storage-client';
import { DocumentEmbedder } from './document-embedder';
import { EmbeddingRound } from './embedding-round';
import { KindBacklog } from './kind-backlog';

const IDLE_MS = 300_000;
const RETRY_MS = { first: 2_000, longest: 60_000 };
/** Less work than this is over before anyone could read the status. */
const LEAST_SHOWN = 20;

export interface EmbeddingProgress {
  model: string | null;
  state: 'off' | 'working' | 'paused' | 'done';
  done: number;
  total: number;
  /** The size of the model's vectors, once it is known. */
  dimensions?: number;
  /** Why it is paused, with the remedy. */
  cause?: string;
}

export interface EmbedderOptions {
  client: StorageClient;
  memory: MemoryRef;
  /** Null when there is nothing to show. */
  onProgress(progress: Progress | null): void;
  onError(error: unknown): void;
  warn(message: string): void;
}

/** Keeps one agent's vectors up to date, in the background. */
export class Embedder {
  progress: EmbeddingProgress;
  private readonly poller: Poller;
  private readonly stopping = new AbortController();
  private documents: DocumentEmbedder | undefined;
  private backlogs: KindBacklog[] = [];
  private retry = { at: 0, afterMs: RETRY_MS.first };
  private isShown = false;
  private readonly onChange = ({ agentId }: Change): void => {
    if (agentId === this.options.memory.agentId) this.wake();
  };

  constructor(
    private readonly model: Model,
    private readonly options: EmbedderOptions,
  ) {
    this.progress = { model: model.name, state: 'working', done: 0, total: 0 };
    this.poller = new Poller(() => this.check(), options.onError);
    memoryChanges.setMaxListeners(0).on('change', this.onChange);
  }

  /** Something may have been stored. */
  wake(): void {
    for (const backlog of this.backlogs) backlog.wake();
    if (this.progress.state === 'done') this.progress = { ...this.progress, state: 'working' };
    this.poller.wake();
  }

  stop(): Promise<void> {
    memoryChanges.off('change', this.onChange);
    this.stopping.abort();
    return this.poller.stop();
  }

  private async check(): Promise<number> {
    if (performance.now() < this.retry.at) return this.retry.at - performance.now();
    try {
      await this.work();
    } catch (error) {
      // The server may come back with another model.
      this.documents = undefined;
      if (!(error instanceof ModelError) || this.stopping.signal.aborted) throw error;
      return this.pause(error);
    }
    this.retry.afterMs = RETRY_MS.first;
    const waitMs = Math.min(...this.backlogs.map((backlog) => backlog.waitMs));
    this.update({ state: waitMs === Infinity ? 'done' : 'working', cause: undefined });
    this.show(null);
    return Math.min(waitMs, IDLE_MS);
  }

  private async work(): Promise<void> {
    const { client, memory, warn } = this.options;
    const { signal } = this.stopping;
    if (!this.documents) {
      this.documents = await DocumentEmbedder.open(this.model, signal, ({ message }) =>
        warn(`The embedding model refused a text, which is found by its words alone. ${message}`),
      );
      this.update({ dimensions: this.documents.dimensions });
      this.backlogs = (await client.call('embeddedKinds', {})).map((kind) => new KindBacklog(kind));
    }
    const round = new EmbeddingRound(client, memory, this.documents, signal);
    do {
      for (const backlog of this.backlogs) await backlog.surveyIfDue(round);
      this.count();
      for (const backlog of this.backlogs) await backlog.step(round, () => this.count());
    } while (this.backlogs.some(({ waitMs }) => waitMs === 0));
  }

  private count(): void {
    const sumOf = (name: 'done' | 'total'): number => this.backlogs.reduce((sum, { counts }) => sum + counts[name], 0);
    const [done, total] = [sumOf('done'), sumOf('total')];
    this.update({ state: 'working', done, total, cause: undefined });
    if (this.isShown || total - done >= LEAST_SHOWN) this.show({ step: 'embedding', done, total });
  }

  private pause({ message, brief, retryAfterMs = 0 }: ModelError): number {
    const waitMs = Math.max(retryAfterMs, this.retry.afterMs);
    this.retry = { at: performance.now() + waitMs, afterMs: Math.min(RETRY_MS.longest, 2 * this.retry.afterMs) };
    this.update({ state: 'paused', cause: message });
    this.show({
      step: `embedding paused: ${brief}`,
      done: this.progress.done,
      total: this.progress.total || undefined,
    });
    this.options.warn(`Embedding is paused. What has no vector yet is found by its words. ${message}`);
    return waitMs;
  }

  private update(changes: Partial<EmbeddingProgress>): void {
    this.progress = { ...this.progress, ...changes };
  }

  /** Other work shares the status, so only what this has shown is taken back. */
  private show(progress: Progress | null): void {
    if (progress || this.isShown) this.options.onProgress(progress);
    this.isShown = progress !== null;
  }
}
