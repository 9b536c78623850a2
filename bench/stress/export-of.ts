import { EXPORT_FORMAT, EXPORT_VERSION } from '../../lib/lifecycle/transfer/export-format';

export const EXPORTING_AGENT = 'old';

export function exportOf({ events = [], entities = [] }: { events?: object[]; entities?: object[] }): object {
  const graph = { entities, relationships: [] };
  return { format: EXPORT_FORMAT, version: EXPORT_VERSION, agentId: EXPORTING_AGENT, facts: [], events, graph };
}
