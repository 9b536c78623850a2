import type { MemorySource } from '../memory-source';
import { givenMessages } from '../supplied/given-messages';
import { recall } from './recall';
import { lineOf, recallBlock, roomForLines } from './recall-block';

/** Few lines are shorter, so a budget seldom holds more than it has of these. */
const SHORT_LINE_CHARS = 50;
const MAX_LINES = 1_000;

export const recallSource: MemorySource = {
  name: 'recall',
  label: 'recalled messages',
  priority: 20,
  followsMessage: true,
  outdatedBy: 'history',
  given: givenMessages,
  async supply(storage, query) {
    const { audience, budget } = query;
    const search = {
      ...query,
      limit: Math.min(MAX_LINES, Math.ceil(budget / SHORT_LINE_CHARS)),
      budget: roomForLines(budget),
      withPartners: true,
      excludeRunIds: query.visibleRunIds,
    };
    const found = await recall(storage, search, (message) => lineOf({ ...message, text: '\n' }, audience).length);
    const { text, ids } = recallBlock(found, audience, budget);
    return text ? { text, supplied: { recalled: ids } } : null;
  },
};
