import type { JsonObject } from '../../common/json';
import type { Layer } from '../../memory/audience';

/** A year ("2009"), a month ("2012-06"), a day ("2026-03-04") or an ISO instant in UTC, as precise as it was given. */
export type When = string;

/** One layer of one agent's graph. A prompt reads it together with the agent-wide layer. */
export interface GraphRef {
  agentId: string;
  layer: Layer;
}

export interface Speaker {
  userId: string | null;
  name: string | null;
}

export interface EntityItem {
  /** Without the qualifier. */
  name: string;
  /** Tells it from others of its name. It is then referred to as "Kim (neighbour)". */
  qualifier?: string;
  type?: string;
  /** Null removes one. */
  properties: JsonObject;
  aliases: string[];
  sameAs?: string;
  evidence?: string;
}

export interface RelationshipItem {
  source: string;
  type: string;
  target: string;
  properties: JsonObject;
  additional: boolean;
  evidence?: string;
  /** Keeps parallel relationships of one type between the same two entities apart. */
  key?: string;
  validFrom?: When;
  validTo?: When;
  /** Of a retraction: it was never true. */
  wrong?: boolean;
}

export interface RenameItem {
  from: string;
  to: string;
  evidence?: string;
}

export const NOTE_KINDS = ['event', 'wish'] as const;

export interface NoteItem {
  kind: (typeof NOTE_KINDS)[number];
  text: string;
  /** It withdraws the wish or the event that has this text. */
  ends: boolean;
  time?: When;
  /** Names of entities. */
  about: string[];
  evidence?: string;
}

/** What is to be merged. */
export interface GraphItems {
  entities: EntityItem[];
  relationships: RelationshipItem[];
  retractions: RelationshipItem[];
  renames?: RenameItem[];
  notes?: NoteItem[];
}

export interface DroppedItem {
  item: string;
  reason: string;
}

/** Where a piece of the graph came from: a turn of `agentId`, or with no `runId` an edit by a person or a flow. */
export interface Source {
  agentId: string;
  runId: string | null;
  sessionId: string | null;
  userId: string | null;
  time: string;
}

export type GraphCounts = Record<'entities' | 'relationships' | 'notes', number>;
