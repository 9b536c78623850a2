import type { MemorySource } from '../memory-source';
import { recall } from './recall';
import { LINE_OVERHEAD, recallBlock, roomForLines } from './recall-block';

/** Few lines are shorter, so a budget seldom holds more than it has of these. */
const SHORT_LINE_CHARS = 50;
const MAX_LINES = 1_000;

export const recallSource: MemorySource = {
  name: 'recall',
  label: 'recalled messages',
  priority: 20,
  followsMessage: true,
  outdatedBy: 'history',
  async supply(storage, query) {
    const found = await recall(storage, {
      ...query,
      limit: Math.min(MAX_LINES, Math.ceil(query.budget / SHORT_LINE_CHARS)),
      budget: roomForLines(query.budget),
      overhead: LINE_OVERHEAD,
      withPartners: true,
      excludeRunIds: query.visibleRunIds,
    });
    const { text, ids } = recallBlock(found, query.budget);
    return text ? { text, supplied: { recalled: ids } } : null;
  },
};
