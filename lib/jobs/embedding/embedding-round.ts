import type { MemoryRef } from '../../memory/memory-ref';
import type { ListedItem } from '../../memory/vectors/embedded-kind';
import type { StorageClient } from '../../worker/storage-client';
import type { DocumentEmbedder } from './document-embedder';

/** Where a page of one kind's items begins. */
export interface PageRef {
  kind: string;
  cursor: string | null;
}

export interface Survey {
  total: number;
  missing: number;
  /** The pages that lack vectors. */
  pages: PageRef[];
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

  /** Looks through all of the agent's items, and drops the vectors of those that are gone. */
  async survey(): Promise<Survey> {
    const survey: Survey = { total: 0, missing: 0, pages: [] };
    for (const { name: kind, isFixed } of await this.client.call('embeddedKinds', {})) {
      if (!isFixed) await this.client.call('pruneVectors', { memory: this.memory, kind });
      let cursor: string | null = null;
      do {
        const { listed, missing, next } = await this.look({ kind, cursor });
        survey.total += listed;
        survey.missing += missing.length;
        if (missing.length > 0) survey.pages.push({ kind, cursor });
        cursor = next;
      } while (cursor !== null);
    }
    return survey;
  }

  /** The first page of each kind that lists its newest first. */
  async newestPages(): Promise<PageRef[]> {
    const kinds = await this.client.call('embeddedKinds', {});
    return kinds.filter(({ isFixed }) => isFixed).map(({ name }) => ({ kind: name, cursor: null }));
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
      const vectors = found.length > 0 ? await embedder.embed(found.map(({ text }) => text)) : [];
      const items = found.map((item, index) => ({ ...item, vector: vectors[index] ?? null }));
      await client.call('saveVectors', { memory, kind, model: embedder.identity, items });
      onSaved(batch.length);
    }
  }

  private look(page: PageRef): Promise<{ listed: number; missing: ListedItem[]; next: string | null }> {
    this.signal.throwIfAborted();
    return this.client.call('findUnembedded', { ...page, memory: this.memory, model: this.embedder.identity });
  }
}
