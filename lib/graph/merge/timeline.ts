import { compareText, groupBy } from '../../common/collections';
import { type Claim, originOf, type Relationship } from '../model/records';
import { canReplace, lead, mayLead, type News, newsIn, spokenAt } from '../model/succession';
import { statedIn } from '../model/validity';
import { refoldRelationship, removeClaims } from './draft-steps';
import { type GraphDraft, type Timeline, timelineKey } from './graph-draft';

const NONE: ReadonlySet<string> = new Set();

/** Ends the relationship on the authority of the news, so that taking that source back reopens it. */
function replaceBy(draft: GraphDraft, { id }: Relationship, { claim: { source }, from }: News): void {
  draft.apply({ subjectId: id, aspect: 'ending', name: from ?? '', value: 'replaced', source });
}

function spellKey({ targetId, key }: Relationship): string {
  return `${targetId} ${key}`;
}

function replaces(news: News, subject: Relationship, relationship: Relationship, spared: ReadonlySet<string>): boolean {
  const isApart =
    subject.targetId === relationship.targetId
      ? subject.id === relationship.id || subject.key !== relationship.key
      : spared.has(subject.targetId) || statedIn(news.claim).additional;
  return !isApart && lead(news, relationship) > 0 && canReplace(news, relationship);
}

/** Ends each at the first news of the `others` that replaces it. Both go in order of time, so a long history takes one pass. */
export function endAtFirstNews(
  draft: GraphDraft,
  relationships: Relationship[],
  others: Relationship[],
  spared = NONE,
): void {
  if (relationships.length === 0) return;
  const told = others
    .filter(({ dates }) => !dates.wrong)
    .flatMap((subject) =>
      draft
        .claimsOn(subject.id)
        .filter(({ aspect }) => aspect === 'existence')
        .map((claim) => ({ subject, news: newsIn(claim, subject) })),
    )
    .sort((a, b) => compareText(a.news.at, b.news.at));
  let start = 0;
  for (const relationship of relationships.toSorted((a, b) => compareText(a.statedAt, b.statedAt))) {
    const { statedAt, validTo } = relationship;
    for (let index = start; index < told.length; index++) {
      const { subject, news } = told[index]!;
      if (index === start && spokenAt(news) <= statedAt) start += 1;
      if (validTo !== null && validTo <= news.at) break;
      if (!replaces(news, subject, relationship, spared)) continue;
      replaceBy(draft, relationship, news);
      break;
    }
  }
}

/**
 * Ends the relationship at the first news that replaces it, if there is any: a new spell of itself, or under an
 * exclusive type a rival whose target is not `spared`.
 */
export function endAtSuccessor(draft: GraphDraft, relationship: Relationship, exclusive: boolean, spared = NONE): void {
  const others = exclusive ? draft.timeline(relationship) : draft.between(relationship);
  const later = others.filter((other) => mayLead(other, relationship));
  endAtFirstNews(draft, [relationship], later, spared);
}

/** The same for many, reading each timeline once. */
export function endAtSuccessors(draft: GraphDraft, relationships: Relationship[], exclusiveRelations: string[]): void {
  for (const alike of groupBy(relationships, timelineKey).values()) {
    const first = alike[0]!;
    if (exclusiveRelations.includes(first.type)) endAtFirstNews(draft, alike, draft.timeline(first));
    else {
      const spells = groupBy(draft.timeline(first), spellKey);
      for (const [key, some] of groupBy(alike, spellKey)) endAtFirstNews(draft, some, spells.get(key) ?? []);
    }
  }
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
  const relationships = draft.timeline(timeline);
  endAtFirstNews(draft, relationships, relationships);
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
