import { isRecord } from '../../common/json';
import { keyOf } from '../../storage/key-of';
import type { Db } from '../../storage/tables';
import { SUMMARY_KEY } from '../../memory/facts/fact-rules';
import { eventsTable, type MemoryRef } from '../../memory/memory-ref';
import type { ExportRecords, Section } from './export-format';

type ExportRecord = ExportRecords[Section];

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

/** Gives the exported agent's records to the importing one. */
export function adopter(from: string, to: string, newIds: boolean): (record: ExportRecord) => ExportRecord {
  const idOf = (id: string): string => (newIds ? copyId(to, id) : id);
  function adopt<Owned extends { agentId: string; runId?: string | null }>(owned: Owned): Owned {
    return owned.agentId === from ? { ...owned, agentId: to, ...(owned.runId && { runId: idOf(owned.runId) }) } : owned;
  }
  return (record) => {
    if ('claims' in record) {
      return { ...adopt(record), claims: record.claims.map((claim) => ({ ...claim, source: adopt(claim.source) })) };
    }
    if (record.agentId !== from) return record;
    if ('method' in record) return { ...adopt(record), id: idOf(record.id) };
    const { key, value } = record;
    const isFold = key === SUMMARY_KEY && isRecord(value) && typeof value.throughRunId === 'string';
    return { ...adopt(record), value: isFold ? { ...value, throughRunId: idOf(String(value.throughRunId)) } : value };
  };
}
