import type { GivenRef } from '../../../lib/memory/supplied/given-types';
import type { AgentApi } from '../tab-props';

const GRAPH_ACTIONS = { entity: 'deleteEntity', relationship: 'deleteRelationship', note: 'deleteNote' };

/** Deletes one thing through the route that its own tab uses. */
export function forgetGiven(api: AgentApi, ref: GivenRef): Promise<unknown> {
  switch (ref.kind) {
    case 'fact': {
      const { sessionId, userId, key, forGroup } = ref;
      return api.send('DELETE', 'facts', { sessionId, userId, key, forGroup });
    }
    case 'turn':
      return api.send('POST', 'forget', { runIds: [ref.runId] });
    case 'document':
      return api.send('DELETE', 'documents', { ...ref, kind: undefined });
    default:
      return api.send('POST', 'graph/edits', { ...ref.layer, edit: { action: GRAPH_ACTIONS[ref.kind], id: ref.id } });
  }
}
