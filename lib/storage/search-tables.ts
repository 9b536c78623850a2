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
}

export interface SearchTables {
  _am_scopes: ScopeRow;
  _am_messages: MessageRow;
}
