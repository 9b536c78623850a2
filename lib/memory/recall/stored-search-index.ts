import type { StoredKind } from '../../storage/stored-kind';
import { forgetSketches } from '../vectors/closest-items';
import { pruneVectors } from '../vectors/prune-vectors';

/**
 * Words and vectors follow what they stand for, so they are never exported: `unindexRuns` is called as events are
 * deleted, and an import fills both again.
 */
export const storedSearchIndex: StoredKind = {
  tables: ['_am_scopes', '_am_messages', '_am_text', '_am_index_backlog', '_am_vectors'],
  prune: pruneVectors,
  eraseTraces(storage) {
    forgetSketches(storage);
    return storage.textIndex.purge(storage.breathe);
  },
};
