import type { JsonObject } from '../../common/json';
import type { Layer } from '../../memory/audience';

/** One layer of one agent's graph. A prompt reads it together with the agent-wide layer. */
export interface GraphRef {
  agentId: string;
  layer: Layer;
}

export interface Speaker {
  userId: string | null;
  name: string | null;
}

/** What the extractor sees of a turn. */
export interface ExtractionTurn {
  time: string;
  speaker: Speaker;
  message: string;
  toolResults: { tool: string; text: string }[];
  reply: string;
  learnFromReplies: boolean;
}

export interface EntityItem {
  name: string;
  type?: string;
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
  /** Only a flow may date a relationship. */
  validFrom?: string;
  validTo?: string;
}

/** What is to be merged. */
export interface GraphItems {
  entities: EntityItem[];
  relationships: RelationshipItem[];
  retractions: RelationshipItem[];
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
