import { adoptClaims, refoldEntity } from '../merge/draft-steps';
import type { GraphDraft } from '../merge/graph-draft';
import { nameKey } from '../model/names';
import { type Claim, originOf } from '../model/records';
import { namesOf } from '../store/entity-terms';
import type { GraphChanges } from '../store/write-changes';

/** After a merge is undone, gives the restored entity what was said since under its names, or by the user that it is. */
export function returnLaterNews(
  draft: GraphDraft,
  { id, intoId }: { id: string; intoId: string },
  merge: GraphChanges,
  mergedAt: string,
): void {
  const [restored, kept] = [draft.entities.get(id), draft.entities.get(intoId)];
  if (!restored || !kept) return;
  const names = new Set(namesOf(restored).map(nameKey));
  const meansRestored = ({ aspect, value, source }: Claim): boolean =>
    aspect === 'existence' &&
    source.time >= mergedAt &&
    (names.has(nameKey(String(value))) || (restored.speakerId !== null && source.userId === restored.speakerId));
  const origins = new Set(
    draft
      .claimsOn(intoId)
      .filter(meansRestored)
      .map(({ source }) => originOf(source)),
  );
  const isTheirs = ({ source }: Claim): boolean => source.time >= mergedAt && origins.has(originOf(source));
  const moved = draft.claimsOn(intoId).filter(isTheirs);
  if (moved.length === 0) return;
  for (const claim of moved) draft.claims.remove(claim);
  adoptClaims(
    draft,
    id,
    moved.map((claim) => (claim.aspect === 'existence' ? { ...claim, value: restored.name } : claim)),
  );
  for (const entity of [kept, restored]) refoldEntity(draft, entity);
  const wereMerged = new Set(merge.relationships.map(({ before }) => before?.id));
  for (const relationship of draft.relationships.values().filter((each) => !wereMerged.has(each.id))) {
    const statements = draft.claimsOn(relationship.id).filter(({ aspect }) => aspect === 'existence');
    if (statements.length === 0 || !statements.every(isTheirs)) continue;
    const [sourceId = '', targetId = ''] = [relationship.sourceId, relationship.targetId].map((end) =>
      end === intoId ? id : end,
    );
    draft.putRelationship({ ...relationship, sourceId, targetId });
  }
}
