import type { Conversation, MemoryRef } from '../../memory/memory-ref';
import { finishBacklog } from '../../memory/recall/index-backlog';
import { recall, type RecalledMessage, type RecallQuery } from '../../memory/recall/recall';
import { reindexSome } from '../../memory/recall/reindex';
import { rerankCandidates, searchMemory } from '../../memory/recall/search-memory';
import type { EmbeddedKind, ListedItem } from '../../memory/vectors/embedded-kind';
import { EMBEDDED_KINDS } from '../../memory/vectors/embedded-kinds';
import { type EmbeddedItem, pruneKind, saveVectors, withoutVectors } from '../../memory/vectors/vector-store';
import type { Storage } from '../../storage/storage';

interface OfKind {
  memory: MemoryRef;
  kind: string;
}

function kindOf({ kind }: OfKind): EmbeddedKind {
  return EMBEDDED_KINDS.find(({ name }) => name === kind) as EmbeddedKind;
}

export const recallOperations = {
  recall: (storage: Storage, request: Conversation & RecallQuery): Promise<RecalledMessage[]> =>
    recall(storage, request),
  searchMemory,
  rerankCandidates,

  /** One step of the word index's backlog. Returns whether there is more. */
  async indexWords(storage: Storage, _request: object): Promise<boolean> {
    await finishBacklog(storage);
    return reindexSome(storage);
  },

  embeddedKinds: async (_storage: Storage, _request: object): Promise<Pick<EmbeddedKind, 'name' | 'isFixed'>[]> =>
    EMBEDDED_KINDS.map(({ name, isFixed }) => ({ name, isFixed })),

  /** Looks through one page of items. */
  async findUnembedded(
    storage: Storage,
    request: OfKind & { model: string; cursor: string | null },
  ): Promise<{ listed: number; missing: ListedItem[]; next: string | null }> {
    const kind = kindOf(request);
    const { items, next } = await kind.list(storage, request.memory, request.cursor);
    return { listed: items.length, missing: await withoutVectors(storage, { ...request, kind }, items), next };
  },

  readEmbeddable: (storage: Storage, request: OfKind & { items: string[] }): Promise<Map<string, string>> =>
    kindOf(request).read(storage, storage.db, request.memory, request.items),

  saveVectors: (storage: Storage, request: OfKind & { model: string; items: EmbeddedItem[] }): Promise<void> =>
    saveVectors(storage, { ...request, kind: kindOf(request) }, request.items),

  pruneVectors: (storage: Storage, request: OfKind): Promise<void> =>
    pruneKind(storage, request.memory, kindOf(request), 'own'),
};
