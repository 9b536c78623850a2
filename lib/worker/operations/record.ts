import type { NewEvent, SequencedEvent } from '../../memory/events/event-types';
import { appendEvents } from '../../memory/events/events';
import { noteMemberName } from '../../memory/facts/group-facts';
import type { Conversation } from '../../memory/memory-ref';
import { countUsage } from '../../memory/usage/usage';
import type { Storage } from '../../storage/storage';
import type { Db } from '../../storage/tables';

/** Appends the caller's events, counts their tokens, and tells open panels. */
export async function record(
  storage: Storage,
  tx: Db,
  { memory, audience }: Conversation,
  events: NewEvent[],
): Promise<SequencedEvent[]> {
  // Counters first: every transaction takes the lock on facts before it touches rows of turns.
  await countUsage(storage, tx, memory, audience, events);
  await noteMemberName(tx, memory, audience, events);
  const stored = await appendEvents(storage, tx, memory, events);
  storage.announce({ agentId: memory.agentId, topic: 'conversation' });
  return stored;
}
