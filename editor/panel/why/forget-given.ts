import type { EntityDetail } from '../../../lib/graph/view/view-types';
import type { GivenRef } from '../../../lib/memory/supplied/given-types';
import { counted, t } from '../../ui/messages';
import type { AgentApi } from '../tab-props';

const GRAPH_ACTIONS = { entity: 'deleteEntity', relationship: 'deleteRelationship', note: 'deleteNote' };

/** What goes when this is forgotten. */
export async function consequenceOf(api: AgentApi, ref: GivenRef): Promise<string> {
  if (ref.kind !== 'entity') return t(`why.confirm.${ref.kind}`);
  const { total } = await api.get<EntityDetail>(`graph/entities/${ref.id}`, { ...ref.layer, ended: true });
  return t('why.entitySize', { relationships: counted('relationships', total) });
}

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
