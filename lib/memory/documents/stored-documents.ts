import type { StoredKind } from '../../storage/stored-kind';
import { documentsOf } from './document-owner';
import { dropDocuments } from './drop-documents';
import { documentsTransfer } from './transfer-documents';

/** A document is kept until it is deleted, so retention leaves it. */
export const storedDocuments: StoredKind = {
  tables: ['_am_documents', '_am_passages'],

  async erase({ storage, memory: { agentId }, exclusiveRelations, count }, subject) {
    const keeper = { agentId, exclusiveRelations: exclusiveRelations.get(agentId) ?? [] };
    count('documents', await dropDocuments(storage, keeper, documentsOf(subject)));
  },

  transfer: documentsTransfer,
};
