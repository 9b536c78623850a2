import type { Generated } from 'kysely';
import type { DocumentType } from './read/document-types';

/** One version of a document. Only a live one is ever read, so a replacement takes one small step. */
export interface DocumentRow {
  id: string;
  agent_id: string;
  /** Whose it is: a session, a group's included, or a user. With neither it is agent-wide. */
  session_id: string | null;
  user_id: string | null;
  /** The member who gave it to a group, so that forgetting them reaches it. */
  added_by: string | null;
  /** The key of the agent and the owner, which a search names. */
  scope: string;
  name: string;
  state: 'staged' | 'live' | 'dropped';
  type: DocumentType;
  url: string | null;
  /** Of the file, and of all else that decides its passages. */
  hash: string;
  bytes: number;
  pages: number | null;
  passages: number;
  /** What the graph knows it by, as it knows a turn. Null unless it is read into the graph. */
  run_id: string | null;
  updated_at: string;
}

export interface PassageRow {
  id: Generated<number>;
  document_id: string;
  place: number;
  heading: string | null;
  page: number | null;
  /** These two are the word index's, for ranking. */
  length: number;
  repeats: string;
  text: string;
}

export interface DocumentTables {
  _am_documents: DocumentRow;
  _am_passages: PassageRow;
}
