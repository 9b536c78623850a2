import { AgentError } from '../../common/agent-error';
import { refoldRelationship, removeClaims } from '../merge/draft-steps';
import { existingEntity, replaceProperties } from './edit-entity';
import type { GraphDraft } from '../merge/graph-draft';
import { parseProperties, parseRelationType } from '../model/parse-fields';
import { newGraphId, type Relationship } from '../model/records';
import type { Statements } from '../merge/statements';
import { endRivals } from '../merge/timeline';
import type { GraphEdit } from '../view/view-types';

export async function existingRelationship(draft: GraphDraft, id: string): Promise<Relationship> {
  await draft.loadRelationships('id', [id]);
  await draft.loadClaims([id]);
  const relationship = draft.relationships.get(id);
  if (relationship) return relationship;
  throw new AgentError('invalid-input', 'That relationship is no longer in this graph.');
}

export async function saveRelationship(
  statements: Statements,
  edit: Extract<GraphEdit, { action: 'saveRelationship' }>,
  exclusiveRelations: string[],
): Promise<string> {
  const { draft } = statements;
  const { sourceId, targetId, ended } = edit;
  const type = parseRelationType('The type', edit.type);
  const properties = parseProperties('relationship.properties', edit.properties);
  const [source, target] = [await existingEntity(draft, sourceId), await existingEntity(draft, targetId)];
  const before = edit.id === undefined ? undefined : await existingRelationship(draft, edit.id);
  const identity = { id: before?.id ?? newGraphId(), sourceId, type, targetId };
  const { id } = identity;
  await draft.loadRelationships('source_id', [sourceId], [type]);
  const current = draft.timeline(identity).filter((other) => other.id !== id && other.validTo === null);
  if (!ended && current.some((other) => other.targetId === targetId)) {
    throw new AgentError('invalid-input', `"${source.name} ${type} ${target.name}" is in the graph already.`);
  }
  await draft.loadClaims([sourceId, targetId, ...current.map((other) => other.id)], '');

  const isMoved = before?.sourceId !== sourceId || before.type !== type || before.targetId !== targetId;
  const isReopened = !ended && Boolean(before?.validTo);
  if (isMoved) for (const end of [source, target]) statements.sayOnce(end.id, 'existence', end.name);
  if (isMoved || isReopened) statements.sayOnce(id, 'existence', false);
  if (!ended) removeClaims(draft, id, ({ aspect }) => aspect === 'ending');
  else if (!before?.validTo) statements.say(id, 'ending', 'retracted');
  replaceProperties(statements, before ?? refoldRelationship(draft, identity), properties);
  const saved = refoldRelationship(draft, identity);
  if (!ended && (isMoved || isReopened) && exclusiveRelations.includes(type))
    endRivals(statements, saved, new Set([targetId]));
  return id;
}
