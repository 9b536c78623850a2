import { isRecord } from '../../common/json';
import type { Usage } from '../../common/model-output';
import type { Storage } from '../../storage/storage';
import type { Db } from '../../storage/tables';
import type { Audience } from '../audience';
import type { EventBody } from '../events/event-types';
import { factOwner } from '../facts/fact-owner';
import { USAGE_KEY } from '../facts/fact-rules';
import { lockFacts, putFacts, readFact } from '../facts/facts';
import type { MemoryRef } from '../memory-ref';
import { addDailyUsage } from './daily-usage';

/** Adds the model calls among `events` to the caller's token counters. */
export async function countUsage(
  storage: Storage,
  tx: Db,
  memory: MemoryRef,
  audience: Audience,
  events: EventBody[],
): Promise<void> {
  const calls = events.flatMap((event) => (event.method === 'model.call' ? [event.content] : []));
  if (calls.length === 0) return;
  const owner = factOwner(memory, audience);
  await lockFacts(storage, tx, memory, owner);
  const stored = (await readFact(tx, memory, owner, USAGE_KEY))?.value;
  const before = (counter: string): number => (isRecord(stored) && Number(stored[counter])) || 0;
  const total = (counter: keyof Usage): number =>
    calls.reduce((sum, { usage }) => sum + usage[counter], before(counter));
  const value = {
    inputTokens: total('inputTokens'),
    outputTokens: total('outputTokens'),
    totalTokens: total('totalTokens'),
    calls: before('calls') + calls.length,
  };
  await putFacts(tx, memory, owner, [{ key: USAGE_KEY, kind: 'usage', value }], null);
  await addDailyUsage(tx, memory.agentId, audience.caller, calls);
}
