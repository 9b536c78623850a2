import { eventsTable, type MemoryRef } from '../../memory/memory-ref';
import { keyOf } from '../../storage/key-of';
import type { Adoption } from '../../storage/stored-kind';
import type { Db } from '../../storage/tables';

/** The same each time, so that a second import adds nothing. */
function copyId(agentId: string, id: string): string {
  return keyOf('copy', agentId, id);
}

/** Ids are unique in a store, so turns need new ones if another agent has them there, or if they got new ones before. */
export async function needsNewIds(db: Db, memory: MemoryRef, sampleIds: string[]): Promise<boolean> {
  if (sampleIds.length === 0) return false;
  const copies = sampleIds.map((id) => copyId(memory.agentId, id));
  const events = db.selectFrom(eventsTable(memory)).select(['id', 'agent_id']);
  const found = await events.where('id', 'in', [...sampleIds, ...copies]).execute();
  return found.some(({ id, agent_id }) => agent_id !== memory.agentId || copies.includes(id));
}

export function adoptionOf(from: string, to: string, newIds: boolean): Adoption {
  const idOf: Adoption['idOf'] = ({ agentId }, id) => (newIds && agentId === from ? copyId(to, id) : id);
  return {
    idOf,
    own: (owned) =>
      owned.agentId === from
        ? { ...owned, agentId: to, ...(owned.runId && { runId: idOf(owned, owned.runId) }) }
        : owned,
  };
}
