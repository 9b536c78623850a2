import type { Conversation } from '../../memory/memory-ref';
import { recall, type RecalledMessage, type RecallQuery } from '../../memory/recall/recall';
import type { Storage } from '../../storage/storage';

export const recallOperations = {
  recall: (storage: Storage, request: Conversation & RecallQuery): Promise<RecalledMessage[]> =>
    recall(storage, request.memory, request.audience, request),
};
