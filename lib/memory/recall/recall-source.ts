import type { MemorySource } from '../memory-source';
import { recall } from './recall';
import { recallBlock } from './recall-block';

const CANDIDATES = 10;

export const recallSource: MemorySource = {
  name: 'recall',
  label: 'recalled messages',
  priority: 20,
  followsMessage: true,
  outdatedBy: 'history',
  async supply(storage, { memory, audience, query, budget, visibleRunIds }) {
    const found = await recall(storage, memory, audience, {
      query,
      limit: CANDIDATES,
      budget,
      excludeRunIds: visibleRunIds,
    });
    const { text, ids } = recallBlock(found, budget);
    return text ? { text, supplied: { recalled: ids } } : null;
  },
};
