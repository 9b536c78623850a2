import { cutWithMarker } from '../../common/text';
import { oneOf } from '../../storage/one-of';
import type { Storage } from '../../storage/storage';
import { toEvent } from '../events/event-rows';
import { eventsTable } from '../memory-ref';
import type { PastCall } from '../memory-source';
import type { Given, GivenItem } from './given-types';

const MESSAGE_CHARS = 2_000;

export async function givenMessages(storage: Storage, { memory, supplied, isOwn }: PastCall): Promise<Given> {
  const ids = isOwn ? supplied.recalled : [];
  const rows = await storage.db
    .selectFrom(eventsTable(memory))
    .selectAll()
    .where(oneOf(storage, 'id', ids))
    .orderBy('seq')
    .execute();
  const items = rows
    .map(toEvent)
    .flatMap(({ method, content, time, agentId, sessionId, userId, runId }): GivenItem[] => {
      if (agentId !== memory.agentId || runId === null) return [];
      if (method !== 'agent.request' && method !== 'agent.response') return [];
      const speaker = content.name ?? (method === 'agent.request' ? 'user' : 'assistant');
      const turn = { sessionId, userId, runId };
      const text = `${speaker}: ${cutWithMarker(content.text, MESSAGE_CHARS)}`;
      return [{ text, ref: { kind: 'turn', ...turn }, origins: [{ time, turn: { agentId, ...turn }, quote: '' }] }];
    });
  return { items, count: ids.length };
}
