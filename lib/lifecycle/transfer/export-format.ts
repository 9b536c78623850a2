export const EXPORT_FORMAT = 'node-red-contrib-agent-memory';
export const EXPORT_VERSION = 2;

export interface ExportHeader {
  format: typeof EXPORT_FORMAT;
  version: number;
  /** The agent that was exported. An import gives its records to the importing agent. */
  agentId: string;
  userId?: string;
  groupId?: string;
}

/** What an import added, by list. Lists that not every export has are named only when they added something. */
export type SectionCounts = Record<'facts' | 'events' | 'entities' | 'relationships', number> & Record<string, number>;

export const NOTHING_IMPORTED: SectionCounts = { facts: 0, events: 0, entities: 0, relationships: 0 };
