import { entityFrom, relationshipFrom } from '../model/claim-rules';
import type { GraphDraft } from './graph-draft';
import { nameKey } from '../model/names';
import { type Claim, claimKey, type Entity, PROPERTY_ASPECTS, type Relationship } from '../model/records';

/** Loads the entity's relationships in both directions, and all that was said about it and them. */
export async function loadAround(draft: GraphDraft, entityIds: string[]): Promise<Relationship[]> {
  await draft.loadRelationships('source_id', entityIds);
  await draft.loadRelationships('target_id', entityIds);
  const ids = new Set(entityIds);
  const attached = draft.relationships
    .values()
    .filter(({ sourceId, targetId }) => ids.has(sourceId) || ids.has(targetId));
  await draft.loadClaims([...entityIds, ...attached.map(({ id }) => id)]);
  return attached;
}

/** No relationship is left without its ends. */
export async function removeEntities(draft: GraphDraft, entities: Entity[]): Promise<void> {
  const attached = await loadAround(
    draft,
    entities.map(({ id }) => id),
  );
  for (const subject of [...attached, ...entities]) draft.remove(subject);
}

/** Makes the entity what its claims say. All of them must be loaded. */
export function refoldEntity(draft: GraphDraft, entity: Pick<Entity, 'id' | 'name' | 'speakerId'>): Entity {
  return draft.putEntity(entityFrom(entity, draft.claimsOn(entity.id)));
}

export function refoldRelationship(
  draft: GraphDraft,
  relationship: Parameters<typeof relationshipFrom>[0],
): Relationship {
  return draft.putRelationship(relationshipFrom(relationship, draft.claimsOn(relationship.id)));
}

export function removeClaims(draft: GraphDraft, subjectId: string, matches: (claim: Claim) => boolean): void {
  for (const claim of draft.claimsOn(subjectId).filter(matches)) draft.claims.remove(claim);
}

/** Records claims about another subject as claims about this one. Where a source spoke of both, its later word stays. */
export function adoptClaims(draft: GraphDraft, subjectId: string, claims: Omit<Claim, 'subjectId'>[]): void {
  for (const claim of claims.map((given) => ({ ...given, subjectId }))) {
    const held = draft.claims.get(claimKey(claim));
    const isUpdate =
      held &&
      held.source.time < claim.source.time &&
      [...PROPERTY_ASPECTS, 'type', 'name', 'note', 'withdrawal'].includes(claim.aspect);
    if (!held || isUpdate) draft.putClaim(claim);
  }
}

/** An old name keeps the sources that used it, so that it goes if they are forgotten. With none, it is the editor's. */
export function keepAsAlias(
  draft: GraphDraft,
  { id, name }: Pick<Entity, 'id' | 'name'>,
  claims: Claim[],
  editor?: Claim['source'],
): void {
  const namers = claims
    .filter(({ aspect, value }) => ['existence', 'name'].includes(aspect) && nameKey(String(value)) === nameKey(name))
    .map(({ source }) => source);
  const sources = namers.length === 0 && editor ? [editor] : namers;
  adoptClaims(
    draft,
    id,
    sources.map((source) => ({ aspect: 'alias', name, value: null, source })),
  );
}
