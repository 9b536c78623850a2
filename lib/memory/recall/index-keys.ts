import { keyOf } from '../../storage/key-of';
import type { MemoryRef } from '../memory-ref';

// Stored indexes depend on all of this: a change needs a migration.

const LENGTH_STEPS = 32;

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

/** A message's key in the text index also holds its rough length, so a first ranking needs no other read. */
export function documentKey({ id, length }: { id: number; length: number }): number {
  return id * LENGTH_STEPS + Math.min(LENGTH_STEPS - 1, Math.round(2 * Math.log2(length + 1)));
}

export function messageIdOf(key: number): number {
  return Math.floor(key / LENGTH_STEPS);
}

const ROUGH_LENGTHS = Array.from({ length: LENGTH_STEPS }, (_, step) => 2 ** (step / 2) - 1);

export function roughLengthOf(key: number): number {
  return ROUGH_LENGTHS[key % LENGTH_STEPS] ?? 0;
}
