import type { Storage } from '../../storage/storage';
import { browseDocuments, browsePassages, listDocuments, searchEveryonesDocuments } from './browse-documents';
import { type DocumentOwner, scopeOf } from './document-owner';
import { dropDocuments, type Keeper } from './drop-documents';
import { commitReading } from './learn/commit-reading';
import { searchDocuments } from './search-documents';
import { beginDocument, finishDocument } from './store-document';

export const documentOperations = {
  beginDocument,
  finishDocument,
  listDocuments,
  searchDocuments,
  browseDocuments,
  browsePassages,
  searchEveryonesDocuments,
  commitReading,

  async deleteDocument(storage: Storage, request: Keeper & { owner: DocumentOwner; name: string }): Promise<boolean> {
    const named = { scope: scopeOf(request.agentId, request.owner), name: request.name };
    return (await dropDocuments(storage, request, (eb) => eb.and(named))) > 0;
  },

  deleteVersion: async (
    storage: Storage,
    request: Keeper & { id: string; state: 'staged' | 'live' },
  ): Promise<boolean> =>
    (await dropDocuments(storage, request, (eb) => eb.and({ id: request.id, state: request.state }))) > 0,
};
