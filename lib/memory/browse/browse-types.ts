import type { MemoryEvent } from '../events/event-types';

/** What the panel sees of facts and events. The editor imports these, so they depend on nothing that needs Node.js. */

export interface Page<Item> {
  items: Item[];
  /** The `cursor` of the following page, or null after the last. */
  next: string | null;
}

export interface PageQuery {
  limit: number;
  cursor?: string;
}

export interface SearchQuery extends PageQuery {
  search: string;
}

/** A session or a user, whichever the scope is. */
export interface FactOwnerView {
  id: string;
  /** Without the hidden ones. */
  facts: number;
}

export interface MemberView {
  userId: string;
  /** What they last called themselves in a group. */
  name: string | null;
}

export interface FactView {
  key: string;
  kind: string;
  value: unknown;
  updatedAt: string;
  /** Only in a group: whose it is, or null for everyone's. */
  member?: MemberView | null;
}

export interface SessionView {
  sessionId: string;
  /** Null for a group and under Session scope, where everyone shares the history. */
  userId: string | null;
  turns: number;
  time: string;
  /** The start of the last turn's first message. */
  preview: string;
}

export interface ReviewView {
  id: string;
  tool: string;
  input: unknown;
  runId: string;
  sessionId: string;
  userId: string | null;
  createdAt: string;
  expiresAt: string;
}

export interface TurnView {
  runId: string;
  time: string;
  /** Whether `history.clear` has taken it out of the history. */
  cleared: boolean;
  /** Its messages, cut if long, its warnings and errors, and its changes to memory. The rest is in its trace. */
  events: MemoryEvent[];
  reviews: ReviewView[];
}
