import { Poller } from '../../common/poller';
import type { MemoryRef } from '../../memory/memory-ref';
import type { Model } from '../../model/model';
import { ModelError } from '../../model/model-error';
import type { Change } from '../../storage/engine';
import type { Progress } from '../../worker/protocol';
import { memoryChanges, type StorageClient } from '../../worker/storage-client';
import { DocumentEmbedder } from './document-embedder';
import { EmbeddingRound } from './embedding-round';

/** Looking through everything takes at most this share of the time. The newest items are embedded in between. */
const SURVEY_SHARE = 0.02;
const IDLE_MS = 300_000;
const RETRY_MS = { first: 2_000, longest: 60_000 };
/** Less work than this is over before anyone could read the status. */
const LEAST_SHOWN = 20;

export interface EmbeddingProgress {
  model: string | null;
  state: 'off' | 'working' | 'paused' | 'done';
  done: number;
  total: number;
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
  private hasNews = false;
  private needsSurvey = true;
  private nextSurveyAt = 0;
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
    this.hasNews = this.needsSurvey = true;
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
      this.needsSurvey = true;
      if (!(error instanceof ModelError) || this.stopping.signal.aborted) throw error;
      return this.pause(error);
    }
    this.retry.afterMs = RETRY_MS.first;
    this.update({ state: this.needsSurvey ? 'working' : 'done', cause: undefined });
    this.show(null);
    return Math.max(this.needsSurvey ? 0 : IDLE_MS, this.nextSurveyAt - performance.now());
  }

  private async work(): Promise<void> {
    const { client, memory, warn } = this.options;
    const { signal } = this.stopping;
    this.documents ??= await DocumentEmbedder.open(this.model, signal, ({ message }) =>
      warn(`The embedding model refused a text, which is found by its words alone. ${message}`),
    );
    const round = new EmbeddingRound(client, memory, this.documents, signal);
    const started = performance.now();
    if (started < this.nextSurveyAt) return this.embedNews(round);
    this.hasNews = this.needsSurvey = false;
    const { total, missing, pages } = await round.survey();
    this.nextSurveyAt = started + (performance.now() - started) / SURVEY_SHARE;
    this.update({ state: 'working', done: total - missing, total, cause: undefined });
    const count = (saved: number): void => {
      this.update({ done: Math.min(total, this.progress.done + saved) });
      if (missing >= LEAST_SHOWN) this.show({ step: 'embedding', done: this.progress.done, total });
    };
    for (const page of pages) {
      await round.embedPage(page, count);
      await this.embedNews(round);
    }
    // New items push others over a page's edge, and only another survey tells that none was missed.
    if (this.progress.done < total) this.needsSurvey = true;
  }

  private async embedNews(round: EmbeddingRound): Promise<void> {
    if (!this.hasNews) return;
    this.hasNews = false;
    for (const page of await round.newestPages()) await round.embedPage(page, () => {});
  }

  private pause({ message, brief, retryAfterMs = 0 }: ModelError): number {
    const waitMs = Math.max(retryAfterMs, this.retry.afterMs);
    this.retry = { at: performance.now() + waitMs, afterMs: Math.min(RETRY_MS.longest, 2 * this.retry.afterMs) };
    // The server may come back with another model.
    this.documents = undefined;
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
