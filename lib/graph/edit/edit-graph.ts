import { maskDeep } from '../../common/secrets';
import type { Storage } from '../../storage/storage';
import { removeEntities } from '../merge/draft-steps';
import { existingEntity, mergeEntities, saveEntity } from './edit-entity';
import { existingRelationship, saveRelationship } from './edit-relationship';
import { GraphDraft } from '../merge/graph-draft';
import type { Merge } from '../merge/merge-graph';
import { Statements } from '../merge/statements';
import { rememberEdit } from './undo';
import type { EditResult, GraphEdit } from '../view/view-types';

export type EditRequest = Pick<Merge, 'graph' | 'exclusiveRelations' | 'redactSecrets'> & { edit: GraphEdit };

async function apply(statements: Statements, edit: GraphEdit, exclusiveRelations: string[]): Promise<string | null> {
  const { draft } = statements;
  switch (edit.action) {
    case 'saveEntity':
      return saveEntity(statements, edit);
    case 'mergeEntities':
      return mergeEntities(statements, edit);
    case 'saveRelationship':
      return saveRelationship(statements, edit, exclusiveRelations);
    case 'deleteEntity':
      await removeEntities(draft, [await existingEntity(draft, edit.id)]);
      return null;
    case 'deleteRelationship':
      draft.remove(await existingRelationship(draft, edit.id));
      return null;
  }
}

/** One edit by a person, in one transaction. */
export async function editGraph(storage: Storage, request: EditRequest): Promise<EditResult> {
  const { graph, exclusiveRelations, redactSecrets, edit } = request;
  const source = { agentId: graph.agentId, runId: null, sessionId: null, userId: null, time: new Date().toISOString() };
  const { id, changes } = await storage.transaction(async (tx) => {
    const draft = await GraphDraft.open(storage, tx, graph);
    const saved = await apply(new Statements(draft, source), redactSecrets ? maskDeep(edit) : edit, exclusiveRelations);
    return { id: saved, changes: await draft.save() };
  });
  return { id, undo: await rememberEdit(storage, graph, changes) };
}

/** Deletes the entity of that name or alias, with its relationships. */
export function deleteNamedEntity(
  storage: Storage,
  { graph, name }: Pick<Merge, 'graph'> & { name: string },
): Promise<{ entities: number; relationships: number }> {
  return storage.transaction(async (tx) => {
    const draft = await GraphDraft.open(storage, tx, graph);
    await draft.loadNamed([name]);
    const speaker = graph.layer.userId;
    if (speaker !== null && name === 'user') await draft.loadNamed([], [speaker]);
    await removeEntities(draft, draft.entities.values());
    const { entities, relationships } = await draft.save();
    return { entities: entities.length, relationships: relationships.length };
  });
}
