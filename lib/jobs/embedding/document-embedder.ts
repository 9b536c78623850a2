import { headOf } from '../../common/text';
import { embedTexts, identityOf } from '../../model/meaning/embed';
import type { Model } from '../../model/model';
import { ModelError } from '../../model/model-error';

const TIMEOUT_MS = 120_000;
/** A small server takes one request at a time, and a turn's query must not wait long behind ours. */
const BATCH = { first: 8, most: 64, quickMs: 400, slowMs: 1_000 };
const SHORTEST_CHARS = 100;
const PROBE = 'A short text.';
/** What one text of a batch can cause. A server reports NaN as an error of its own. */
const TEXT_FAILURES = ['overflow', 'refused', 'bad-answer', 'overloaded'];

/** Embeds stored texts. It throws only if the server is at fault, and not for what it makes of one text. */
export class DocumentEmbedder {
  batchSize = BATCH.first;
  readonly identity: string;

  private constructor(
    private readonly model: Model,
    readonly dimensions: number,
    private readonly signal: AbortSignal,
    private readonly onRefused: (error: ModelError) => void,
  ) {
    this.identity = identityOf(model, dimensions);
  }

  /** Asks for one vector, because their size is part of the model's identity. */
  static async open(
    model: Model,
    signal: AbortSignal,
    onRefused: (error: ModelError) => void,
  ): Promise<DocumentEmbedder> {
    const [vector] = await embedTexts(model, [PROBE], { as: 'document', timeoutMs: TIMEOUT_MS, signal });
    return new DocumentEmbedder(model, vector?.length ?? 0, signal, onRefused);
  }

  /** Null for a text that the server refuses even when it is short. */
  async embed(texts: string[]): Promise<(Float32Array | null)[]> {
    const started = performance.now();
    const vectors = await this.embedOrSplit(texts);
    const tookMs = performance.now() - started;
    if (tookMs > BATCH.slowMs) this.batchSize = Math.ceil(this.batchSize / 2);
    else if (tookMs < BATCH.quickMs && texts.length >= this.batchSize)
      this.batchSize = Math.min(BATCH.most, 2 * this.batchSize);
    return vectors;
  }

  private request(texts: string[]): Promise<Float32Array[]> {
    const { model, dimensions, signal } = this;
    return embedTexts(model, texts, { as: 'document', timeoutMs: TIMEOUT_MS, dimensions, signal });
  }

  private async embedOrSplit(texts: string[]): Promise<(Float32Array | null)[]> {
    try {
      return await this.request(texts);
    } catch (error) {
      if (!(error instanceof ModelError) || !TEXT_FAILURES.includes(error.kind) || error.retryAfterMs) throw error;
      if (error.kind !== 'overflow') await this.request([PROBE]);
      const half = Math.ceil(texts.length / 2);
      if (texts.length > 1)
        return [...(await this.embedOrSplit(texts.slice(0, half))), ...(await this.embedOrSplit(texts.slice(half)))];
      const [text = ''] = texts;
      if (text.length > SHORTEST_CHARS) return this.embedOrSplit([headOf(text, Math.ceil(text.length / 2))]);
      // Once more, so that a passing fault is not taken for a refusal.
      return this.request(texts).catch(async () => {
        await this.request([PROBE]);
        this.onRefused(error);
        return [null];
      });
    }
  }
}
