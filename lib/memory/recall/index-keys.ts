import { keyOf } from '../../storage/key-of';
import type { MemoryRef } from '../memory-ref';

// Stored indexes depend on all of this: a change needs a migration.

const LENGTH_STEPS = 32;

/** Each kind of item has its own range of keys in the one text index. There is room for 32 kinds. */
const KEY_SPACES = { messages: 0, messageParts: 1, passages: 2 };
const SPACE_SIZE = 2 ** 48;
export const MAX_PARTS = 256;

export type KeySpace = keyof typeof KEY_SPACES;

export function scopeKey(memory: MemoryRef, kind: 'session' | 'user', id: string): string {
  return keyOf(kind, memory.eventsStore, memory.agentId, id);
}

/** With the scope in every token, a search never reads an entry of anyone else. */
export function tokenOf(scopeId: number, term: string): string {
  return `${scopeId.toString(36)}_${term}`;
}

/** The day of the year, without the year, which people seldom say. */
export function dayTerm(isoTime: string): string {
  return `_${isoTime.slice(5, 7)}${isoTime.slice(8, 10)}`;
}

/** An item's key in the text index also holds its rough length, so a first ranking needs no other read. */
export function documentKey({ id, length }: { id: number; length: number }, space: KeySpace = 'messages'): number {
  return (
    KEY_SPACES[space] * SPACE_SIZE +
    id * LENGTH_STEPS +
    Math.min(LENGTH_STEPS - 1, Math.round(2 * Math.log2(length + 1)))
  );
}

export function idOf(key: number): number {
  return Math.floor((key % SPACE_SIZE) / LENGTH_STEPS);
}

const ROUGH_LENGTHS = Array.from({ length: LENGTH_STEPS }, (_, step) => 2 ** (step / 2) - 1);

export function roughLengthOf(key: number): number {
  return ROUGH_LENGTHS[key % LENGTH_STEPS] ?? 0;
}

/** What is indexed of a message after its first entry has a key for each part. */
export function partKey(messageKey: number, part: number): number {
  return KEY_SPACES.messageParts * SPACE_SIZE + messageKey * MAX_PARTS + part;
}

/** The key of the item that an entry of the index belongs to. */
export function wholeKeyOf(key: number): number {
  const isPart = Math.floor(key / SPACE_SIZE) === KEY_SPACES.messageParts;
  return isPart ? Math.floor((key % SPACE_SIZE) / MAX_PARTS) : key;
}
