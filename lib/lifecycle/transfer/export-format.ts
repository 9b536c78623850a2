import type { ExportedEntity, ExportedRelationship } from '../../graph/store/export-layer';
import type { Json } from '../../common/json';
import type { MemoryEvent } from '../../memory/events/event-types';
import type { Scope } from '../../memory/memory-ref';

export const EXPORT_FORMAT = 'node-red-contrib-agent-memory';
export const EXPORT_VERSION = 1;

export interface ExportHeader {
  format: typeof EXPORT_FORMAT;
  version: number;
  /** The agent that was exported. An import gives its records to the importing agent. */
  agentId: string;
  userId?: string;
}

export interface ExportedFact {
  agentId: string;
  scope: Scope;
  sessionId: string | null;
  userId: string | null;
  key: string;
  kind: string;
  value: Json;
  updatedAt: string;
  writtenBy: string | null;
}

export interface ExportRecords {
  facts: ExportedFact;
  events: MemoryEvent;
  entities: ExportedEntity;
  relationships: ExportedRelationship;
}

export type Section = keyof ExportRecords;

/** In the order of the file, which is also the order in which they are applied. */
export const SECTIONS = ['facts', 'events', 'entities', 'relationships'] as const satisfies Section[];

export type SectionCounts = Record<Section, number>;

/** Records of one section. */
export type Page = { [S in Section]: { section: S; records: ExportRecords[S][] } }[Section];

export interface MemoryExport extends ExportHeader {
  facts: ExportedFact[];
  events: MemoryEvent[];
  graph: { entities: ExportedEntity[]; relationships: ExportedRelationship[] };
}
