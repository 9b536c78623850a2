import { graphSource } from '../graph/select/graph-source';
import { wishesSource } from '../graph/select/wishes';
import { documentsSource } from '../memory/documents/documents-source';
import { factsSource } from '../memory/facts/facts-source';
import { groupFactsSource } from '../memory/facts/group-facts-source';
import { summarySource } from '../memory/history/summary-source';
import type { MemorySource } from '../memory/memory-source';
import { recallSource } from '../memory/recall/recall-source';

/** Every kind of memory that a prompt can hold, in the order in which it stands there. */
export const MEMORY_SOURCES: MemorySource[] = [
  factsSource,
  groupFactsSource,
  summarySource,
  wishesSource,
  graphSource,
  documentsSource,
  recallSource,
];
