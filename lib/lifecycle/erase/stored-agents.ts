import { compareText } from '../../common/collections';
import type { Storage } from '../../storage/storage';
import { listStores } from '../../storage/stores';

export interface StoredAgent {
  agentId: string;
  facts: number;
  events: number;
  entities: number;
}

/** Every agent that has anything in the database, in any store. */
export async function listStoredAgents(storage: Storage): Promise<StoredAgent[]> {
  const { db } = storage;
  const agents = new Map<string, StoredAgent>();
  function add(kind: Exclude<keyof StoredAgent, 'agentId'>, rows: { agent_id: string; count: number }[]): void {
    for (const { agent_id: agentId, count } of rows) {
      const agent = agents.get(agentId) ?? { agentId, facts: 0, events: 0, entities: 0 };
      agents.set(agentId, { ...agent, [kind]: agent[kind] + count });
    }
  }
  const count = db.fn.countAll<number>().as('count');
  const stores = await listStores(storage);
  for (const kind of ['facts', 'events'] as const) {
    for (const store of stores[kind]) {
      add(
        kind,
        await db
          .selectFrom(store as 'facts')
          .select(['agent_id', count])
          .groupBy('agent_id')
          .execute(),
      );
      await storage.breathe();
    }
  }
  const entities = db.selectFrom('_am_layers').innerJoin('_am_entities', '_am_entities.layer', '_am_layers.id');
  add('entities', await entities.select(['agent_id', count]).groupBy('agent_id').execute());
  return [...agents.values()].sort((a, b) => compareText(a.agentId, b.agentId));
}
