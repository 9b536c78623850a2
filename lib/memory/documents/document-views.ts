// What flows and the panel see of documents. The editor imports these, so they depend on nothing that needs Node.js.
import type { DocumentType } from './read/document-types';

/** Where a passage stands. */
export interface Citation {
  name: string;
  heading: string | null;
  page: number | null;
  url: string | null;
}

/** All null for an agent-wide document. */
export interface OwnerView {
  userId: string | null;
  groupId: string | null;
  sessionId: string | null;
}

export interface DocumentSummary {
  name: string;
  type: DocumentType;
  url: string | null;
  bytes: number;
  pages: number | null;
  passages: number;
  learn: boolean;
  updatedAt: string;
}

export interface DocumentView extends DocumentSummary {
  /** Of this version. */
  id: string;
  owner: OwnerView;
}

export interface PassageView extends Citation {
  /** As the trace names it. It is never used again, not even by the document's next version. */
  id: string;
  documentId: string;
  place: number;
  text: string;
  owner: OwnerView;
}

export interface FoundPassage extends PassageView {
  score: number;
}

export interface AddedDocument {
  name: string;
  passages: number;
  changed: boolean;
  /** Only when a part could not be read. */
  warnings?: string[];
}
