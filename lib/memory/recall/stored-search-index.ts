import type { StoredKind } from '../../storage/stored-kind';

/** It follows the events: `unindexRuns` is called as they are deleted, and an import of them fills it. */
export const storedSearchIndex: StoredKind = {
  tables: ['_am_scopes', '_am_messages', '_am_text', '_am_index_backlog', '_am_vectors'],
  eraseTraces: (storage) => storage.textIndex.purge(storage.breathe),
};
