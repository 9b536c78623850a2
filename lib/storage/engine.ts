import type { ColumnDefinitionBuilder, Expression, RawBuilder, SelectQueryBuilder } from 'kysely';
import type { Db } from './tables';

export type StorageConfig = { engine: 'sqlite'; file: string } | { engine: 'postgres'; url: string };

/** Tells open panels to reload. It carries no content and no session or user id. */
export interface Change {
  agentId: string;
  topic: 'conversation' | 'graph';
}

/** Why a database takes no writes: another program, its disk, or a file that was deleted, replaced or damaged. */
export type Trouble = 'locked' | 'full' | 'lost' | 'damaged';

export interface EngineOptions {
  /** Null when the trouble is over. */
  onTrouble?: (trouble: Trouble | null) => void;
  /** Refuses a file that another Node-RED is using, and keeps others out. */
  isOwner?: boolean;
}

/** Keeps writes on disk, in order, while the database cannot take them. */
export interface Spool {
  names(): string[];
  add(content: string): void;
  read(name: string): string;
  remove(name: string): void;
}

/** The database's own inverted index. It only finds; ranking is ours, so it is the same on both engines. */
export interface TextIndex {
  /** A token is letters, digits and "_". */
  add(tx: Db, documents: { key: number; tokens: string[] }[]): Promise<void>;
  remove(tx: Db, keys: number[]): Promise<void>;
  /** For each token, the highest keys that have it. */
  find(tokens: string[], limit: number): Promise<number[][]>;
  /** Call after a large `add`: does in small steps the upkeep that a later commit would do at once. */
  tidy(betweenSteps: () => Promise<void>): Promise<void>;
  /** Call when work that removes has ended: does the upkeep for that in small steps. */
  afterRemoval(betweenSteps: () => Promise<void>): Promise<void>;
  /** Runs work that removes what `purge` is to take out, and leaves all upkeep to that. */
  beforePurge(remove: () => Promise<void>): Promise<void>;
  /** Rewrites the index in steps, so that removed tokens are no longer in it. */
  purge(betweenSteps: () => Promise<void>): Promise<void>;
}

/** All that differs between SQLite and PostgreSQL. The stores above it are written once. */
export interface Engine {
  readonly kind: StorageConfig['engine'];
  /** Whether other instances may be using the database. */
  readonly isShared: boolean;
  readonly spool: Spool | null;
  /** On SQLite there is one connection: inside `transaction`, use its `tx` and never this. */
  readonly db: Db;
  /** Text that sorts by code point on both engines. */
  readonly textType: Expression<unknown>;
  /** The type and modifiers of a primary key that counts upwards. */
  readonly sequence: readonly [Expression<unknown>, (column: ColumnDefinitionBuilder) => ColumnDefinitionBuilder];
  /** The database's clock in milliseconds, so that instances with different clocks agree on leases. */
  readonly now: RawBuilder<number>;
  readonly textIndex: TextIndex;
  /** The values as a table `list` with the column `value`, in one parameter. */
  list(values: readonly string[] | readonly number[]): RawBuilder<unknown>;
  /** One number of a `list` value that is a JSON array of numbers. */
  listedNumber(index: number): RawBuilder<number>;
  /** Stands before `values` in an insert that sets a `sequence` column itself. */
  readonly givenSequence: RawBuilder<unknown>;
  /** Resolves once the commit is on disk. */
  transaction<T>(work: (tx: Db) => Promise<T>): Promise<T>;
  /** For work that is simply done again if a power cut loses it: the engine need not wait for the disk. */
  unsyncedTransaction<T>(work: (tx: Db) => Promise<T>): Promise<T>;
  /** Excludes other transactions that lock the same key until this one ends. */
  lock(tx: Db, key: string): Promise<void>;
  /** Locks the selected rows, passing over those that another instance is claiming. */
  skipLocked<D, T extends keyof D, O>(query: SelectQueryBuilder<D, T, O>): SelectQueryBuilder<D, T, O>;
  /** Empty when there is no such table or view. */
  columnsOf(db: Db, table: string): Promise<string[]>;
  tableNames(): Promise<string[]>;
  rejectUpdates(tx: Db, table: string): Promise<void>;
  /** Call before paying for work that must be stored. Throws while it is known that it could not be. */
  checkWritable(): Promise<void>;
  /** Runs work that must succeed on a full disk, in room that was kept for it. It may run twice. */
  withReserve<T>(work: () => Promise<T>): Promise<T>;
  /** Removes deleted text from the files, as far as the engine allows. */
  eraseDeleted(betweenSteps: () => Promise<void>): Promise<void>;
  /** Writes a consistent copy of that name beside the database, while other work goes on. */
  backup(name: string, onStep: (done: number, total: number) => void): Promise<{ file: string; bytes: number }>;
  /** Passes changes to the other instances that use this database. */
  publish(changes: Change[]): Promise<void>;
  close(): Promise<void>;
}
