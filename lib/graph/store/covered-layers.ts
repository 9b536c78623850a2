import { distinct } from '../../common/collections';
import type { LayerRow } from '../../storage/graph-tables';
import type { Db } from '../../storage/tables';
import { graphOf } from './layers';
import type { GraphRef } from '../model/types';
import type { Sources } from '../merge/withdraw';

export interface CoveredLayer {
  graph: GraphRef;
  /** Null when the whole layer is theirs. */
  sources: Sources | null;
}

/**
 * Where a user or session has left something: in the agent's graph, and in every graph that its turns wrote to.
 * A user is the same person to every agent. A session id means something else to another agent's own turns.
 */
export async function coveredLayers(
  db: Db,
  agentId: string,
  whose: Omit<Sources, 'agent_id'>,
): Promise<CoveredLayer[]> {
  const layersWith = (sources: Sources): Promise<LayerRow[]> =>
    db
      .selectFrom('_am_layers')
      .selectAll()
      .where(
        'id',
        'in',
        db
          .selectFrom('_am_claims')
          .select('layer')
          .where((eb) => eb.and(sources)),
      )
      .orderBy('id')
      .execute();
  const isEveryone = Object.keys(whose).length === 0;
  const written = isEveryone ? [] : await layersWith({ ...whose, agent_id: agentId });
  const owners = distinct([agentId, ...(whose.user_id === undefined ? [] : written.map((row) => row.agent_id))]);
  const own = db.selectFrom('_am_layers').selectAll().where('agent_id', 'in', owners);
  const whole = await own
    .where((eb) => eb.and(whose))
    .orderBy('id')
    .execute();
  const wholeIds = new Set(whole.map(({ id }) => id));
  const shared = isEveryone ? [] : (await layersWith(whose)).filter(({ id }) => !wholeIds.has(id));
  return [
    ...whole.map((row) => ({ graph: graphOf(row), sources: null })),
    ...shared.flatMap((row) => {
      if (owners.includes(row.agent_id)) return [{ graph: graphOf(row), sources: whose }];
      const wasWritten = written.some(({ id }) => id === row.id);
      return wasWritten ? [{ graph: graphOf(row), sources: { ...whose, agent_id: agentId } }] : [];
    }),
  ];
}
