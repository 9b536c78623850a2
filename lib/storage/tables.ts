import type { Generated, Kysely } from 'kysely';
import type { DocumentTables } from '../memory/documents/document-tables';
import type { GraphTables } from './graph-tables';
import type { JobTables } from './job-tables';
import type { SearchTables } from './search-tables';

export type StoreKind = 'facts' | 'events';

/** Ids that do not apply are empty strings, because they are part of the primary key. */
export interface FactRow {
  agent_id: string;
  scope: 'session' | 'user';
  session_id: string;
  user_id: string;
  key: string;
  kind: string;
  value: string;
  updated_at: string;
  /** Orders writes within one millisecond. */
  written: number;
  /** The user whose turn wrote the value, so that forgetting them reaches a shared session. */
  written_by: string | null;
}

export interface EventRow {
  seq: Generated<number>;
  id: string;
  time: string;
  agent_id: string;
  session_id: string;
  user_id: string | null;
  run_id: string | null;
  method: string;
  content: string;
}

/** Naming them all in a query lets the index give each one's latest turns. */
export const TURN_STATES = ['hidden', 'history', 'paused', 'cleared'] as const;

/** An index over the events of each run. It is derived from them, so it is never exported. */
export interface TurnRow {
  store: string;
  run_id: string;
  agent_id: string;
  session_id: string;
  user_id: string | null;
  /** The sequence number and time of the turn's latest message or tool event. */
  position: number;
  time: string;
  messages: number;
  state: (typeof TURN_STATES)[number];
}

export interface LeaseRow {
  key: string;
  token: string;
  holder: string;
  expires_at: number;
  agent_id: string;
  session_id: string;
  user_id: string | null;
}

export interface PausedRunRow {
  run_id: string;
  agent_id: string;
  session_id: string;
  user_id: string | null;
  state: string;
}

export interface ReviewRow {
  id: string;
  run_id: string;
  agent_id: string;
  session_id: string;
  user_id: string | null;
  tool: string;
  tool_id: string;
  input: string;
  created_at: string;
  expires_at: number;
  answer: string | null;
}

/** Our own tables start with "_am_", which no store name can. `facts` and `events` stand for the users' stores. */
export interface Tables extends DocumentTables, GraphTables, JobTables, SearchTables {
  facts: FactRow;
  events: EventRow;
  _am_meta: { key: string; value: string };
  _am_stores: { name: string; kind: StoreKind };
  _am_turns: TurnRow;
  _am_leases: LeaseRow;
  _am_paused_runs: PausedRunRow;
  _am_reviews: ReviewRow;
}

/** The database, or a transaction on it. */
export type Db = Kysely<Tables>;
