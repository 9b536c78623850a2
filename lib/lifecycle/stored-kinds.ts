import { storedGraphs } from '../graph/store/stored-graphs';
import { storedDocuments } from '../memory/documents/stored-documents';
import { storedEvents } from '../memory/events/stored-events';
import { storedFacts } from '../memory/facts/stored-facts';
import { storedSearchIndex } from '../memory/recall/stored-search-index';
import { storedReviews } from '../memory/reviews/stored-reviews';
import { storedUsage } from '../memory/usage/stored-usage';
import type { Section, StoredKind, Transfer } from '../storage/stored-kind';
import { storedJobs, storedLeases, storedSchema } from '../storage/stored-work';
import { ownSessions } from './erase/own-sessions';

/** Every table belongs to one of these. They are erased in this order. */
export const STORED_KINDS: StoredKind[] = [
  storedSchema,
  // First, so that running work can no longer commit.
  storedLeases,
  storedJobs,
  storedReviews,

  storedGraphs,
  storedDocuments,
  storedUsage,
  storedSearchIndex,

  // Last, because the events tell what is whose: an interrupted erasure can then be run again.
  ownSessions,
  storedFacts,
  storedEvents,
];

/** In the order of the export file, which begins with the two stores. */
export const TRANSFERS: Transfer[] = [...new Set([storedFacts, storedEvents, ...STORED_KINDS])].flatMap(
  ({ transfer }) => transfer ?? [],
);

export const SECTIONS: Section[] = TRANSFERS.flatMap(({ sections }) => sections);
