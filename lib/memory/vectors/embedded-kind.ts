import { headOf } from '../../common/text';
import { keyOf } from '../../storage/key-of';
import type { Storage } from '../../storage/storage';
import type { Db } from '../../storage/tables';
import type { MemoryRef } from '../memory-ref';

export const PAGE_ITEMS = 200;
/** Small models read about this much, and a longer text blurs its vector. */
const EMBEDDED_CHARS = 800;

export interface ListedItem {
  /** Its id, unique within the source. */
  item: string;
  /** What a search names to find it: a holder's key, or a layer. */
  scope: string;
}

/** One kind of stored item that is found by meaning. Whoever writes such items need not know. */
export interface EmbeddedKind {
  name: string;
  /** Its text never changes, `list` gives the newest first, and whoever deletes an item calls `dropVectors`. */
  isFixed: boolean;
  /** The kind, with the store where two stores' ids could meet. */
  sourceIn(memory: MemoryRef): string;
  /** The agent's items, about `PAGE_ITEMS` at a time. The cursor is null at the start and at the end. */
  list(
    storage: Storage,
    memory: MemoryRef,
    cursor: string | null,
  ): Promise<{ items: ListedItem[]; next: string | null }>;
  /** The text of each item that still exists, through `embeddedPartOf`. */
  read(storage: Storage, db: Db, memory: MemoryRef, items: string[]): Promise<Map<string, string>>;
}

export function embeddedPartOf(text: string): string {
  return headOf(text, EMBEDDED_CHARS).trim().toWellFormed();
}

/** The model is part of the key, so a search never meets another model's vectors. */
export function shelfOf({ name }: Pick<EmbeddedKind, 'name'>, scope: string, model: string): string {
  return keyOf(name, scope, model).slice(0, 24);
}

export function stampOf(text: string): string {
  return keyOf(text).slice(0, 12);
}
