import type { SchemaObject } from 'ajv';
import type { MemoryRef } from '../memory/memory-ref';
import type { Storage } from './storage';
import type { StoreKind, Tables } from './tables';

/** Whose data is meant. With both ids, that user's part of that session; with neither, all of an agent's. */
export interface Subject {
  sessionId: string | null;
  userId: string | null;
}

export function isEveryone({ sessionId, userId }: Subject): boolean {
  return sessionId === null && userId === null;
}

/** The columns that a row of the subject has. */
export function columnsOf({ sessionId, userId }: Subject): { session_id?: string; user_id?: string } {
  return { ...(sessionId !== null && { session_id: sessionId }), ...(userId !== null && { user_id: userId }) };
}

/** One `forget`, of one agent's memory. */
export interface Erasure {
  storage: Storage;
  memory: MemoryRef;
  /** All in the database: the agent's memory may have used other stores before. */
  stores: Record<StoreKind, string[]>;
  /** By agent id, for the graphs whose owners are running. */
  exclusiveRelations: Map<string, string[]>;
  /** Adds to the result's count of that name, and reports progress. */
  count(name: string, deleted: number | bigint): void;
  /** Erases another subject from every kind. */
  sweep(subject: Subject): Promise<void>;
}

/** One round of retention. */
export interface Expiry extends Pick<Erasure, 'storage' | 'memory' | 'count'> {
  /** What is older than this time goes. */
  cutoff: string;
}

/** A list in the export file. */
export interface Section {
  /** As `facts` or `graph.entities`. Its last part names its count in the result of an import. */
  path: string;
  schema: SchemaObject;
  /** Every export has it. Other lists are left out when they are empty, and so are their counts. */
  isRequired?: true;
}

export interface OwnedRecord {
  agentId: string;
  runId?: string | null;
}

/** Of everyone, one user, one group, or one member's part of a group. */
export interface ExportSource extends Subject {
  storage: Storage;
  /** The exported agent's, and unless it is of everyone also those of its sub-agents in this database. */
  memories: MemoryRef[];
}

/** It is copied to the main thread in one go, so it should stay under a megabyte. */
export interface ExportPage {
  path: string;
  records: OwnedRecord[];
}

/** Gives the exported agent's records to the importing one. */
export interface Adoption {
  /** With the `agentId` and `runId` that it has here. Another agent's stays as it is. */
  own<Owned extends OwnedRecord>(owned: Owned): Owned;
  /** What the id of a turn or an event of that agent is here. */
  idOf(owner: OwnedRecord, id: string): string;
}

export interface ImportTarget {
  memory: MemoryRef;
  exclusiveRelations: string[];
}

/** The whole file is checked before anything is applied. Lists are then applied in the order of their sections. */
export interface SectionImport<Item extends OwnedRecord = OwnedRecord> {
  /** Throws for what the schema cannot tell. `place` is as in `facts[3]`. */
  check?(record: Item, place: string): void;
  /** Throws for what only shows once every record of the file was seen. */
  checkAll?(): void;
  /** For a record with more ids than `own` changes. */
  adopt?(record: Item, adoption: Adoption): Item;
  /** Stores a few hundred records of one agent, with secrets masked, and says how many were new. */
  apply(records: Item[], target: ImportTarget): Promise<number>;
}

export interface Transfer {
  sections: Section[];
  /** Yields the sections in their order, outside any transaction. */
  export(source: ExportSource): AsyncIterable<ExportPage>;
  /** Begins one import. By path. */
  import(storage: Storage): Record<string, SectionImport>;
}

/**
 * A kind of stored thing, and what becomes of it in `forget`, retention, export and import.
 * Long work goes in steps with `storage.breathe()` between, and every step can be repeated.
 */
export interface StoredKind {
  tables: (keyof Tables | `_am_${string}`)[];
  erase?(erasure: Erasure, subject: Subject): Promise<void>;
  /** Erases what came from these turns alone. They are at most 500, and their events are still there. */
  eraseTurns?(erasure: Erasure, runIds: string[]): Promise<void>;
  /** Runs before and after a whole erasure, for copies that could bring erased text back. */
  dropCopies?(storage: Storage): Promise<void>;
  /** Runs after an erasure and after retention, for what is derived from other kinds and has lost its origin. */
  prune?(storage: Storage, memory: MemoryRef): Promise<void>;
  /** Runs once all is erased, for what deleting a row leaves in the kind's own structures. */
  eraseTraces?(storage: Storage): Promise<void>;
  expire?(expiry: Expiry): Promise<void>;
  transfer?: Transfer;
}
