import type { Json, JsonObject } from '../../common/json';
import type { Layer } from '../../memory/audience';
import type { GraphCounts, NoteItem, Source, When } from '../model/types';

export interface LayerList {
  /** The agent-wide layer is always first. */
  layers: (Layer & { entities: number })[];
  /** There are more: ask again with `page` + 1. */
  more: boolean;
}

export interface EntitySummary {
  id: string;
  name: string;
  type: string;
  /** Its current relationships in the whole layer, shown or not. */
  connections: number;
}

export interface RelationshipSummary {
  id: string;
  sourceId: string;
  targetId: string;
  type: string;
  key?: string;
  /** As they were given. With no start given, `validFrom` is the time of the first mention, and `hasStart` is false. */
  validFrom: When;
  validTo: When | null;
  hasStart: boolean;
  /** Today, whatever date is viewed. */
  status: 'current' | 'ended' | 'future';
}

/** All of a small layer, or the best-connected part of a large one plus the neighbourhoods that were asked for. */
export interface GraphView {
  entities: EntitySummary[];
  relationships: RelationshipSummary[];
  totals: { entities: number; relationships: number };
  /** For each entity whose neighbours were asked for, how many more it has. */
  moreNeighbours: Record<string, number>;
  /** Changes whenever someone is forgotten. No undo outlives that. */
  erasure?: string;
}

export interface EntityMatches {
  /** `match` is the property whose value was found, when no name was. */
  entities: (EntitySummary & { match?: string })[];
  total: number;
}

/** A wish also says whose it is. */
export interface NoteSummary extends Partial<Pick<Source, 'userId' | 'sessionId'>> {
  id: string;
  kind: NoteItem['kind'];
  text: string;
  time: When | null;
  about: string[];
  statedAt: string;
}

export interface NoteList {
  notes: NoteSummary[];
  total: number;
}

export interface Sourced {
  /** The latest, newest first. */
  sources: SourceDetail[];
  /** There are earlier ones: ask again with `sourcePage` + 1. */
  moreSources: boolean;
}

export interface NoteDetail extends NoteSummary, Sourced {}

/** By key, the latest first. `time` is when each was last said. */
export type EarlierValues = Record<string, { value: Json; time: string }[]>;

export interface SourceDetail extends Source {
  /** What it stated: that the entity or relationship exists, its type, an alias, a property, or its end. */
  states: ('existence' | 'type' | 'alias' | 'property' | 'ending')[];
  /** The start of the user's message; null for a manual edit, or when the turn is gone or in another agent's store. */
  message: string | null;
  /** The name of the document that stated it. */
  document?: string;
}

export interface Connection extends RelationshipSummary {
  other: EntitySummary;
}

export interface EntityDetail extends EntitySummary, Sourced {
  /** It is also the end of `name`. */
  qualifier: string | null;
  aliases: string[];
  properties: JsonObject;
  earlier: EarlierValues;
  outgoing: Connection[];
  incoming: Connection[];
  /** Either list goes on: ask again with `page` + 1. */
  more: boolean;
  /** Its relationships on all pages. */
  total: number;
}

export interface RelationshipDetail extends RelationshipSummary, Sourced {
  source: EntitySummary;
  target: EntitySummary;
  properties: JsonObject;
  earlier: EarlierValues;
}

/** With no `id`, a save adds. A save replaces all aliases and properties. */
export type GraphEdit =
  | {
      action: 'saveEntity';
      id?: string;
      name: string;
      qualifier?: string;
      type: string;
      aliases: string[];
      properties: JsonObject;
    }
  | { action: 'deleteEntity'; id: string }
  | { action: 'mergeEntities'; id: string; intoId: string }
  | {
      action: 'saveRelationship';
      id?: string;
      sourceId: string;
      type: string;
      targetId: string;
      properties: JsonObject;
      ended: boolean;
      /** These three stay as they are when left out. A blank clears one. */
      key?: string;
      validFrom?: When | null;
      validTo?: When | null;
    }
  | { action: 'deleteRelationship'; id: string }
  | {
      action: 'saveNote';
      id?: string;
      kind: NoteItem['kind'];
      text: string;
      time?: When | null;
      about?: string[];
      /** Whose a new wish is, in a layer that several people share. */
      wisher?: Partial<Pick<Source, 'userId' | 'sessionId'>>;
    }
  | { action: 'deleteNote'; id: string };

export interface EditResult {
  /** What was saved or merged into; null after a deletion. */
  id: string | null;
  /** Takes the edit back, and after that redoes it. */
  undo: string;
  removed: GraphCounts;
}
