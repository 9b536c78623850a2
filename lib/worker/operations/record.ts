import type { NewEvent, SequencedEvent } from '../../memory/events/event-types';
import { appendEvents } from '../../memory/events/events';
import type { Caller, MemoryRef } from '../../memory/memory-ref';
import { countUsage } from '../../memory/usage/usage';
import type { Storage } from '../../storage/storage';
import type { Db } from '../../storage/tables';

/** What most operations are about. */
export interface Conversation {
  memory: MemoryRef;
  caller: Caller;
}

/** Appends the caller's events, counts their tokens, and tells open panels. */
export async function record(
  storage: Storage,
  tx: Db,
  { memory, caller }: Conversation,
  events: NewEvent[],
): Promise<SequencedEvent[]> {
  // Counters first: every transaction takes the lock on facts before it touches rows of turns.
  await countUsage(storage, tx, memory, caller, events);
  const stored = await appendEvents(storage, tx, memory, events);
  storage.announce({ agentId: memory.agentId, topic: 'conversation' });
  return stored;
}
