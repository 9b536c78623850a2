import { compareText } from '../../common/collections';
import { type Claim, originOf, type Relationship } from '../model/records';
import { canReplace, lead, type News, newsIn } from '../model/succession';
import { statedIn } from '../model/validity';
import { refoldRelationship, removeClaims } from './draft-steps';
import type { GraphDraft } from './graph-draft';

type Timeline = Pick<Relationship, 'sourceId' | 'type'>;

const NONE: ReadonlySet<string> = new Set();

/** Ends the relationship on the authority of the news, so that taking that source back reopens it. */
function replaceBy(draft: GraphDraft, { id }: Relationship, { claim: { source }, from }: News): void {
  draft.apply({ subjectId: id, aspect: 'ending', name: from ?? '', value: 'replaced', source });
}

/**
 * Ends the relationship at the first news that replaces it, if there is any: a new spell of itself, or under an
 * exclusive type a rival whose target is not `spared`.
 */
export function endAtSuccessor(draft: GraphDraft, relationship: Relationship, exclusive: boolean, spared = NONE): void {
  const others = exclusive ? draft.timeline(relationship) : draft.between(relationship);
  const news = others.flatMap((other) => {
    const isSpell = other.targetId === relationship.targetId;
    const isApart = isSpell ? other.key !== relationship.key : spared.has(other.targetId);
    if (other.id === relationship.id || other.dates.wrong || isApart) return [];
    return draft
      .claimsOn(other.id)
      .filter((claim) => claim.aspect === 'existence' && (isSpell || !statedIn(claim).additional))
      .map((claim) => newsIn(claim, other))
      .filter((each) => lead(each, relationship) > 0 && canReplace(each, relationship));
  });
  const [first] = news.sort((a, b) => compareText(a.at, b.at));
  if (first) replaceBy(draft, relationship, first);
}

/** Ends what the claim about `relationship` replaces, but for the `spared` targets. */
export function endRivals(
  draft: GraphDraft,
  relationship: Relationship,
  claim: Claim,
  spared: ReadonlySet<string>,
): void {
  const news = newsIn(claim, relationship);
  for (const rival of draft.timeline(relationship)) {
    const isRival = rival.targetId !== relationship.targetId && !spared.has(rival.targetId);
    if (isRival && lead(news, rival) >= 0 && canReplace(news, rival)) replaceBy(draft, rival, news);
  }
}

/** Of a source's exclusive relationships from two histories, the newer ends the older. All claims must be loaded. */
export function endReplaced(draft: GraphDraft, timeline: Timeline): void {
  for (const relationship of draft.timeline(timeline)) endAtSuccessor(draft, relationship, true);
}

/** Reopens what the relationship replaced, for when it was never true or begins at another time. */
export function reopenRivals(draft: GraphDraft, relationship: Relationship): Relationship[] {
  const mark = (claim: Claim, when = ''): string => `${originOf(claim.source)} ${when || claim.source.time}`;
  const statements = draft.claimsOn(relationship.id).filter(({ aspect }) => aspect === 'existence');
  const marks = new Set(statements.map((claim) => mark(claim, newsIn(claim, relationship).from)));
  const isItsDoing = (claim: Claim): boolean =>
    claim.aspect === 'ending' && claim.value === 'replaced' && marks.has(mark(claim, claim.name));
  const replaced = draft.timeline(relationship).filter(({ id }) => draft.claimsOn(id).some(isItsDoing));
  return replaced.map((rival) => {
    removeClaims(draft, rival.id, isItsDoing);
    return refoldRelationship(draft, rival);
  });
}
