import { AgentError } from '../../common/agent-error';
import { refoldRelationship, removeClaims } from '../merge/draft-steps';
import type { GraphDraft } from '../merge/graph-draft';
import type { Statements } from '../merge/statements';
import { endAtSuccessor, endRivals, reopenRivals } from '../merge/timeline';
import { nameKey } from '../model/names';
import { parseOptionalName, parseOptionalWhen, parseProperties, parseRelationType } from '../model/parse-fields';
import { newGraphId, type Relationship } from '../model/records';
import { now, periodOf, type Stated, statedIn, statedValue, statusAt } from '../model/validity';
import { checkPeriod } from '../model/when';
import type { GraphEdit } from '../view/view-types';
import { existingEntity, replaceProperties } from './edit-entity';

type Edit = Extract<GraphEdit, { action: 'saveRelationship' }>;
type Period = Pick<Stated, 'from' | 'to'>;

export async function existingRelationship(draft: GraphDraft, id: string): Promise<Relationship> {
  await draft.loadRelationships('id', [id]);
  await draft.loadClaims([id]);
  const relationship = draft.relationships.get(id);
  if (relationship) return relationship;
  throw new AgentError('invalid-input', 'That relationship is no longer in this graph.');
}

function hasEnded(relationship: Relationship | undefined): boolean {
  return relationship !== undefined && statusAt(relationship, now()) === 'ended';
}

/** The dates that the edit changes. One that is cleared is there, and undefined. */
function changedDates(edit: Edit, before: Relationship | undefined): Period {
  const shown = before && periodOf(before);
  const from = parseOptionalWhen('validFrom', edit.validFrom);
  const to = parseOptionalWhen('validTo', edit.validTo);
  const movesStart = edit.validFrom !== undefined && from !== shown?.validFrom && Boolean(from ?? before?.dates.from);
  const movesEnd = edit.validTo !== undefined && to !== (shown?.validTo ?? undefined);
  const isReopened = !edit.ended && hasEnded(before);
  const period = { ...(movesStart && { from }), ...(isReopened && { to: undefined }), ...(movesEnd && { to }) };
  checkPeriod(
    'relationship',
    movesStart ? from : before?.dates.from?.value,
    'to' in period ? period.to : (shown?.validTo ?? undefined),
  );
  return period;
}

/** The person's dates replace everyone's. */
function sayDates(statements: Statements, id: string, period: Period): void {
  const { draft, source } = statements;
  if ('to' in period) removeClaims(draft, id, ({ aspect }) => aspect === 'ending');
  const cleared = Object.fromEntries(Object.keys(period).map((side) => [side, undefined]));
  for (const claim of draft.claimsOn(id).filter(({ aspect }) => aspect === 'existence')) {
    draft.putClaim({ ...claim, value: statedValue({ ...statedIn(claim), ...cleared }) });
  }
  const said = statements.hasSaid(id, 'existence');
  const value = statedValue({ ...(said ? statedIn(said) : { additional: false }), ...period });
  draft.putClaim({ subjectId: id, aspect: 'existence', name: '', value, source: said?.source ?? source });
}

function isTwin(other: Relationship, saved: Relationship): boolean {
  const overlaps = (a: Relationship, b: Relationship): boolean => a.validTo === null || a.validTo > b.validFrom;
  const isOpen = !hasEnded(other) && !hasEnded(saved);
  return (
    other.id !== saved.id &&
    nameKey(other.key) === nameKey(saved.key) &&
    isOpen &&
    overlaps(other, saved) &&
    overlaps(saved, other)
  );
}

export async function saveRelationship(
  statements: Statements,
  edit: Edit,
  exclusiveRelations: string[],
): Promise<string> {
  const { draft } = statements;
  const { sourceId, targetId } = edit;
  const type = parseRelationType('The type', edit.type);
  const properties = parseProperties('relationship.properties', edit.properties);
  const [source, target] = [await existingEntity(draft, sourceId), await existingEntity(draft, targetId)];
  const before = edit.id === undefined ? undefined : await existingRelationship(draft, edit.id);
  const key = parseOptionalName('key', edit.key ?? before?.key) ?? '';
  const identity = { id: before?.id ?? newGraphId(), sourceId, type, targetId, key };
  const { id } = identity;
  const exclusive = exclusiveRelations.includes(type);
  await draft.loadRelationships('source_id', [sourceId], [type]);
  await draft.loadClaims([sourceId, targetId], '');
  if (exclusive) await draft.loadClaims(draft.timeline(identity).map((other) => other.id));

  const period = changedDates(edit, before);
  const isMoved = before?.sourceId !== sourceId || before.type !== type || before.targetId !== targetId;
  const reopened = before && 'from' in period && exclusive ? reopenRivals(draft, before) : [];
  if (isMoved) for (const end of [source, target]) statements.sayOnce(end.id, 'existence', end.name);
  const isRestated = isMoved || Object.keys(period).length > 0;
  if (isRestated) sayDates(statements, id, period);
  if (edit.ended && !hasEnded(before) && !period.to) statements.say(id, 'ending', 'retracted');
  replaceProperties(statements, refoldRelationship(draft, identity), properties);
  const saved = refoldRelationship(draft, identity);
  if (draft.between(saved).some((other) => isTwin(other, saved))) {
    throw new AgentError('invalid-input', `"${source.name} ${type} ${target.name}" is in the graph already.`);
  }
  const claim = statements.hasSaid(id, 'existence');
  if (exclusive && isRestated && claim && saved.validTo === null) {
    // With no date, the person says that it holds now, whenever they first entered it.
    const news = statedIn(claim).from ? claim : { ...claim, source: statements.source };
    endRivals(draft, saved, news, new Set([targetId]));
    if (period.from && !('to' in period)) endAtSuccessor(draft, saved, true);
  }
  for (const { id: rivalId } of reopened) endAtSuccessor(draft, draft.relationships.get(rivalId) as Relationship, true);
  return id;
}
