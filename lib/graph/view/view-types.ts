import type { JsonObject } from '../../common/json';
import type { Layer } from '../../memory/audience';
import type { NoteItem, Source, When } from '../model/types';

export interface LayerList {
  /** The agent-wide layer is always first. */
  layers: (Layer & { entities: number })[];
  /** There are more than these; a search finds them. */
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
  validFrom: string;
  validTo: string | null;
}

/** All of a small layer, or the best-connected part of a large one plus the neighbourhoods that were asked for. */
export interface GraphView {
  entities: EntitySummary[];
  relationships: RelationshipSummary[];
  totals: { entities: number; relationships: number };
}

export interface SourceDetail extends Source {
  /** What it stated: that the entity or relationship exists, its type, an alias, a property, or its end. */
  states: ('existence' | 'type' | 'alias' | 'property' | 'ending')[];
  /** The start of the user's message; null for a manual edit, or when the turn is gone or in another agent's store. */
  message: string | null;
}

export interface Connection extends RelationshipSummary {
  other: EntitySummary;
}

export interface EntityDetail extends EntitySummary {
  aliases: string[];
  properties: JsonObject;
  outgoing: Connection[];
  incoming: Connection[];
  /** Either list goes on: ask again with `page` + 1. */
  more: boolean;
  /** The latest, newest first. */
  sources: SourceDetail[];
}

export interface RelationshipDetail extends RelationshipSummary {
  source: EntitySummary;
  target: EntitySummary;
  properties: JsonObject;
  sources: SourceDetail[];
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
  /** Takes the edit back, once. */
  undo: string;
}
