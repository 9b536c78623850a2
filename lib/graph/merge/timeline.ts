import { compareText } from '../../common/collections';
import { inTimeOrder, relationshipFrom } from '../model/claim-rules';
import type { GraphDraft } from './graph-draft';
import { type Claim, newGraphId, type Relationship } from '../model/records';
import type { Statements } from './statements';

export type Triple = Pick<Relationship, 'sourceId' | 'type' | 'targetId'>;

function holdsAt({ validFrom, validTo }: Relationship, time: string): boolean {
  return validFrom <= time && (validTo === null || validTo > time);
}

/** The spells for which the same thing held, oldest first. */
function spellsOf(draft: GraphDraft, triple: Triple): Relationship[] {
  const spells = draft.timeline(triple).filter(({ targetId }) => targetId === triple.targetId);
  return spells.sort((a, b) => compareText(a.validFrom, b.validFrom));
}

/** Ends the relationship on the authority of another claim, so that taking that source back reopens it. */
export function endBy(draft: GraphDraft, { id }: Relationship, { source }: Claim, how: 'replaced' | 'retracted'): void {
  draft.apply({ subjectId: id, aspect: 'ending', name: '', value: how, source });
}

/** The first news after `relationship` that replaces it: a new spell of itself, or under an exclusive type a rival. */
export function successorOf(draft: GraphDraft, relationship: Relationship, exclusive: boolean): Claim | undefined {
  const news = draft.timeline(relationship).flatMap(({ id, targetId }) => {
    const isSpell = targetId === relationship.targetId;
    if (id === relationship.id || !(isSpell || exclusive)) return [];
    return draft
      .claimsOn(id)
      .filter(({ aspect, source }) => aspect === 'existence' && source.time > relationship.statedAt)
      .filter(({ value: additional }) => isSpell || !additional);
  });
  return inTimeOrder(news)[0];
}

/** Says that the triple holds at the statement's time. `isNew` unless it was known to. */
export function state(
  statements: Statements,
  triple: Triple,
  additional: boolean,
): { relationship: Relationship; isNew: boolean } {
  const { draft, source } = statements;
  const spells = spellsOf(draft, triple);
  const known = spells.find(
    (spell) =>
      holdsAt(spell, source.time) || (spell.validFrom === source.time && statements.hasSaid(spell.id, 'existence')),
  );
  const { id } = known ?? draft.putRelationship(relationshipFrom({ id: newGraphId(), ...triple }, []));
  statements.sayOnce(id, 'existence', additional);
  return { relationship: draft.relationships.get(id) as Relationship, isNew: !known };
}

/** Ends what the relationship replaces. Targets that were stated together with it are not its rivals. */
export function endRivals(statements: Statements, relationship: Relationship, together: ReadonlySet<string>): void {
  const { time } = statements.source;
  for (const rival of statements.draft.timeline(relationship)) {
    const isOlder = holdsAt(rival, time) && rival.statedAt <= time;
    if (isOlder && !together.has(rival.targetId)) statements.say(rival.id, 'ending', 'replaced');
  }
}

/** Ends the triple. False when it did not hold at the time. */
export function retract(statements: Statements, triple: Triple): boolean {
  const { time } = statements.source;
  const spell = spellsOf(statements.draft, triple).findLast(({ validFrom }) => validFrom <= time);
  if (!spell || spell.statedAt > time) return false;
  const held = holdsAt(spell, time);
  if (held) statements.say(spell.id, 'ending', 'retracted');
  else statements.sayOnce(spell.id, 'ending', 'retracted');
  return held;
}
