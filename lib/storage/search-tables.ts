import type { Generated } from 'kysely';

/** What one search looks through: a session, or all the turns of a user. Its id prefixes its tokens. */
export interface ScopeRow {
  id: Generated<number>;
  key: string;
  messages: number;
  /** Terms in all of its messages. */
  length: number;
  /** Messages ever added, which gives each its place. */
  added: number;
}

/** What ranking needs to know of a message. Its text stays in the event `seq`. */
export interface MessageRow {
  id: Generated<number>;
  store: string;
  seq: number;
  run_id: string;
  session_scope: number;
  user_scope: number | null;
  place: number;
  time: string;
  role: 'user' | 'assistant';
  name: string | null;
  length: number;
  /** The terms that occur more than once, as " term:count". */
  repeats: string;
  /** How many parts of its text are in the word index. 0 if it was indexed by whole words alone, in one piece. */
  parts: number;
}

/** A long message whose later parts are not in the word index yet. */
export interface IndexBacklogRow {
  message_id: number;
  session_scope: number;
  user_scope: number | null;
}

export interface VectorRow {
  /** Never used twice, and committed in order within a shelf. */
  id: Generated<number>;
  agent_id: string;
  /** The kind of item, and the store that it is in. */
  source: string;
  item: string;
  /** What one search looks through: one scope's items of one kind, as one model sees them. */
  shelf: string;
  /** A hash of the text that was embedded. */
  stamp: string;
  /** A signed byte for each dimension. Empty if the model refused the text. */
  vector: Uint8Array;
}

export interface SearchTables {
  _am_scopes: ScopeRow;
  _am_messages: MessageRow;
  _am_index_backlog: IndexBacklogRow;
  _am_vectors: VectorRow;
}
