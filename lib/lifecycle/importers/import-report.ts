// Types alone, which the panel reads too.

export type ImportFormat = 'export' | 'mcp-memory' | 'mem0' | 'chatgpt' | 'csv' | 'graph';

/** By kind: `facts`, `events`, `entities`, `relationships`, `notes` and so on. */
export type Counts = Record<string, number>;

export interface Skipped {
  reason: string;
  count: number;
  /** Where the first of them are in the file. */
  places: string[];
}

/** What an import would take from a file. */
export interface ImportPreview {
  format: ImportFormat;
  found: Counts;
  skipped: Skipped[];
  /** The keys that nothing reads. */
  ignored: string[];
  /** Sentences about what the agent will not read, or not keep. */
  warnings: string[];
}

/** What was new, by kind. This package's own export has none of the rest but `warnings`, and those only if there are any. */
export interface ImportResult extends Partial<ImportPreview> {
  facts: number;
  events: number;
  entities: number;
  relationships: number;
  notes?: number;
  /** What was there already, or was in the file twice. */
  merged?: Counts;
}
