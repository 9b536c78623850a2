import { sql } from 'kysely';
import { AgentError } from '../../common/agent-error';
import { maskDeep } from '../../common/secrets';
import type { Storage } from '../../storage/storage';
import { removeEntities } from '../merge/draft-steps';
import { existingEntity, mergeEntities, saveEntity } from './edit-entity';
import { existingRelationship, saveRelationship } from './edit-relationship';
import { GraphDraft } from '../merge/graph-draft';
import type { Merge } from '../merge/merge-graph';
import { dropRepeats } from '../merge/repeated-claims';
import { Statements } from '../merge/statements';
import { nameKey, SPEAKER } from '../model/names';
import type { Entity } from '../model/records';
import { identityTerms, namesOf } from '../store/entity-terms';
import { existingNote, saveNote } from './edit-note';
import { type DoneEdit, lastErasure } from './undo';
import type { GraphEdit } from '../view/view-types';

const LINKS_PER_STEP = 500;

export type EditRequest = Pick<Merge, 'graph' | 'exclusiveRelations' | 'redactSecrets'> & { edit: GraphEdit };

/** With its relationships, and the notes that are about it alone. */
async function deleteEntity(draft: GraphDraft, entity: Entity): Promise<void> {
  await draft.loadNotesUnder(identityTerms(entity));
  const names = new Set(namesOf(entity).map(nameKey));
  const own = draft.notes.values().filter(({ about }) => about.every((name) => names.has(nameKey(name))));
  await draft.loadClaims(own.map(({ id }) => id));
  for (const note of own) draft.remove(note);
  await removeEntities(draft, [entity]);
}

async function apply(statements: Statements, edit: GraphEdit, exclusiveRelations: string[]): Promise<string | null> {
  const { draft } = statements;
  switch (edit.action) {
    case 'saveEntity':
      return saveEntity(statements, edit);
    case 'mergeEntities':
      return mergeEntities(statements, edit, exclusiveRelations);
    case 'saveRelationship':
      return saveRelationship(statements, edit, exclusiveRelations);
    case 'deleteEntity':
      await deleteEntity(draft, await existingEntity(draft, edit.id));
      return null;
    case 'deleteRelationship':
      draft.remove(await existingRelationship(draft, edit.id));
      return null;
    case 'saveNote':
      return saveNote(statements, edit);
    case 'deleteNote':
      draft.remove(await existingNote(draft, edit.id));
      return null;
  }
}

/** One edit by a person, in one transaction. */
export async function editGraph(
  storage: Storage,
  request: EditRequest,
): Promise<{ id: string | null; done: DoneEdit }> {
  const { graph, exclusiveRelations, redactSecrets, edit } = request;
  const source = { agentId: graph.agentId, runId: null, sessionId: null, userId: null, time: new Date().toISOString() };
  const merged = edit.action === 'mergeEntities' ? { id: edit.id, intoId: edit.intoId } : undefined;
  return storage.transaction(async (tx) => {
    const draft = await GraphDraft.open(storage, tx, graph);
    const saved = await apply(new Statements(draft, source), redactSecrets ? maskDeep(edit) : edit, exclusiveRelations);
    const done = { graph, changes: await draft.save(), time: source.time, erasure: await lastErasure(tx), merged };
    return { id: saved, done };
  });
}

async function entityNamed(draft: GraphDraft, name: string): Promise<Entity | undefined> {
  const { userId } = draft.graph.layer;
  const speakerIds = userId !== null && name === SPEAKER ? [userId] : [];
  await draft.loadNamed([name], speakerIds);
  const exact = speakerIds.flatMap((id) => draft.speaker(id) ?? [])[0] ?? draft.named(name);
  const [meant, other] = exact ? [exact] : draft.namesakes(name);
  if (other)
    throw new AgentError('invalid-input', `"${name}" may mean "${meant?.name}" or "${other.name}". Say which.`);
  return meant;
}

/** Removes a step's worth of a hub's relationships or mentions. False once the rest can go with the entity. */
async function thinOut(draft: GraphDraft, entity: Entity): Promise<boolean> {
  const { rows } = await sql<{ id: string }>`select id from _am_relationships where source_id = ${entity.id}
    union all select id from _am_relationships where target_id = ${entity.id} limit ${LINKS_PER_STEP}`.execute(
    draft.tx,
  );
  if (rows.length < LINKS_PER_STEP) return dropRepeats(draft, [entity.id], sql`true`);
  const ids = rows.map(({ id }) => id);
  await draft.loadRelationships('id', ids);
  await draft.loadClaims(ids);
  for (const relationship of draft.relationships.values()) draft.remove(relationship);
  return true;
}

/** Deletes the entity of that name or alias, with its relationships. */
export async function deleteNamedEntity(
  storage: Storage,
  { graph, name }: Pick<Merge, 'graph'> & { name: string },
): Promise<{ entities: number; relationships: number; notes?: number }> {
  for (let relationships = 0; ; await storage.breathe()) {
    const { isDone, changes } = await storage.transaction(async (tx) => {
      const draft = await GraphDraft.open(storage, tx, graph);
      const meant = await entityNamed(draft, name);
      const isHub = meant !== undefined && (await thinOut(draft, meant));
      if (meant && !isHub) await deleteEntity(draft, meant);
      return { isDone: !isHub, changes: await draft.save() };
    });
    relationships += changes.relationships.length;
    const [entities, notes] = [changes.entities.length, changes.notes.length];
    if (isDone) return { entities, relationships, ...(notes > 0 && { notes }) };
  }
}
