import { Poller } from '../../common/poller';
import type { Model } from '../../model/model';
import { Embedder, type EmbedderOptions, type EmbeddingProgress } from './embedder';

const WORDS = { betweenStepsMs: 5, idleMs: 60_000 };

/** All indexing that no reply waits for: the word index's backlog, and vectors if the memory has an embedding model. */
export class Indexer {
  private readonly words: Poller;
  private readonly embedder: Embedder | null;
  private hasStarted = false;

  constructor({ model, ...options }: EmbedderOptions & { model: Model | null }) {
    this.words = new Poller(
      async () => ((await options.client.call('indexWords', {})) ? WORDS.betweenStepsMs : WORDS.idleMs),
      options.onError,
    );
    this.embedder = model && new Embedder(model, options);
  }

  get progress(): EmbeddingProgress {
    return this.embedder?.progress ?? { model: null, state: 'off', done: 0, total: 0 };
  }

  /** Call it at the start. It hears of what is stored by itself, a little later. */
  wake(): void {
    if (!this.hasStarted) this.words.wake();
    this.hasStarted = true;
    this.embedder?.wake();
  }

  /** The words are not awaited: they stop at their next step when the database closes. */
  async stop(): Promise<void> {
    void this.words.stop();
    await this.embedder?.stop();
  }
}
