import type { ColumnDefinitionBuilder, Expression, RawBuilder, SelectQueryBuilder } from 'kysely';
import type { Db } from './tables';

export type StorageConfig = { engine: 'sqlite'; file: string } | { engine: 'postgres'; url: string };

/** Tells open panels to reload. It carries no content and no session or user id. */
export interface Change {
  agentId: string;
  topic: 'conversation' | 'graph';
}

/** The database's own inverted index. It only finds; ranking is ours, so it is the same on both engines. */
export interface TextIndex {
  /** A token is letters, digits and "_". */
  add(tx: Db, documents: { key: number; tokens: string[] }[]): Promise<void>;
  remove(tx: Db, keys: number[]): Promise<void>;
  /** For each token, the highest keys that have it. */
  find(tokens: string[], limit: number): Promise<number[][]>;
  /** Rewrites the index in steps, so that removed tokens are no longer in it. */
  purge(betweenSteps: () => Promise<void>): Promise<void>;
}

/** All that differs between SQLite and PostgreSQL. The stores above it are written once. */
export interface Engine {
  readonly kind: StorageConfig['engine'];
  /** On SQLite there is one connection: inside `transaction`, use its `tx` and never this. */
  readonly db: Db;
  /** Text that sorts by code point on both engines. */
  readonly textType: Expression<unknown>;
  /** The type and modifiers of a primary key that counts upwards. */
  readonly sequence: readonly [Expression<unknown>, (column: ColumnDefinitionBuilder) => ColumnDefinitionBuilder];
  /** The database's clock in milliseconds, so that instances with different clocks agree on leases. */
  readonly now: RawBuilder<number>;
  readonly textIndex: TextIndex;
  /** The values as a table `list` with the column `value`, in one parameter. Only for words and our own ids. */
  list(values: readonly string[] | readonly number[]): RawBuilder<unknown>;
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
  /** Removes deleted text from the files, as far as the engine allows. */
  eraseDeleted(): Promise<void>;
  /** Passes changes to the other instances that use this database. */
  publish(changes: Change[]): Promise<void>;
  close(): Promise<void>;
}
