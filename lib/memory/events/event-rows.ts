import type { Selectable } from 'kysely';
import type { EventRow } from '../../storage/tables';
import type { MemoryEvent } from './event-types';

export function toEvent(row: Selectable<EventRow>): MemoryEvent {
  return {
    id: row.id,
    time: row.time,
    agentId: row.agent_id,
    sessionId: row.session_id,
    userId: row.user_id,
    runId: row.run_id,
    method: row.method,
    content: JSON.parse(row.content) as unknown,
  } as MemoryEvent;
}
