import type { MemoryRef } from '../../memory/memory-ref';
import type { EmbeddedKind, ListedItem } from '../../memory/vectors/embedded-kind';
import type { StorageClient } from '../../worker/storage-client';
import type { DocumentEmbedder } from './document-embedder';

export type KindOfItem = Pick<EmbeddedKind, 'name' | 'isFixed'>;

/** Where a page of one kind's items begins. */
export interface PageRef {
  kind: string;
  cursor: string | null;
}

export interface Survey {
  total: number;
  done: number;
  /** The pages that lack vectors. */
  pages: PageRef[];
  /** How many pages were looked through. */
  looks: number;
}

/**
 * Finds what has no vector and embeds it. Nothing is queued: what is missing follows from what is stored, so a crash,
 * an import and a change of model all need no more than the next round.
 */
export class EmbeddingRound {
  constructor(
    private readonly client: StorageClient,
    private readonly memory: MemoryRef,
    private readonly embedder: DocumentEmbedder,
    private readonly signal: AbortSignal,
  ) {}

  /** Looks through all of the agent's items of a kind, and drops the vectors of those that are gone. */
  async survey({ name: kind, isFixed }: KindOfItem): Promise<Survey> {
    const survey: Survey = { total: 0, done: 0, pages: [], looks: 0 };
    if (!isFixed) await this.client.call('pruneVectors', { memory: this.memory, kind });
    let cursor: string | null = null;
    do {
      const { listed, missing, next } = await this.look({ kind, cursor });
      survey.looks++;
      survey.total += listed;
      survey.done += listed - missing.length;
      if (missing.length > 0) survey.pages.push({ kind, cursor });
      cursor = next;
    } while (cursor !== null);
    return survey;
  }

  /** `onSaved` gets the number of items in each batch. */
  async embedPage(page: PageRef, onSaved: (count: number) => void): Promise<void> {
    const { client, memory, embedder } = this;
    const { kind } = page;
    const { missing } = await this.look(page);
    while (missing.length > 0) {
      const batch = missing.splice(0, embedder.batchSize);
      const texts = await client.call('readEmbeddable', { memory, kind, items: batch.map(({ item }) => item) });
      const found = batch
        .filter(({ item }) => texts.has(item))
        .map((item) => ({ ...item, text: texts.get(item.item) ?? '' }));
      const sent = found.filter(({ text }) => text !== '');
      const vectors = sent.length > 0 ? await embedder.embed(sent.map(({ text }) => text)) : [];
      const items = found.map((item) => ({ ...item, vector: vectors[sent.indexOf(item)] ?? null }));
      await client.call('saveVectors', { memory, kind, model: embedder.identity, items });
      onSaved(batch.length);
    }
  }

  private look(page: PageRef): Promise<{ listed: number; missing: ListedItem[]; next: string | null }> {
    this.signal.throwIfAborted();
    return this.client.call('findUnembedded', { ...page, memory: this.memory, model: this.embedder.identity });
  }
}
