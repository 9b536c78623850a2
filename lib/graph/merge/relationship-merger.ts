import { isDeepStrictEqual } from 'node:util';
import { compareText } from '../../common/collections';
import { inTimeOrder, relationshipFrom } from '../model/claim-rules';
import { nameKey } from '../model/names';
import { type Claim, newGraphId, type Relationship } from '../model/records';
import { keepsItsStart, spellMeant } from '../model/spells';
import type { RelationshipItem } from '../model/types';
import { holdsAt, type Stated, statedIn, statedValue } from '../model/validity';
import type { GraphDraft } from './graph-draft';
import type { Statements } from './statements';
import { endAtSuccessor, endRivals, reopenRivals } from './timeline';

export type Triple = Pick<Relationship, 'sourceId' | 'type' | 'targetId'>;

/** Says that relationships hold, have ended or were never true, and draws what follows for the others. */
export class RelationshipMerger {
  private readonly draft: GraphDraft;

  constructor(
    private readonly statements: Statements,
    private readonly exclusiveRelations: string[],
  ) {
    this.draft = statements.draft;
  }

  /** Targets that are stated `together` with it are not its rivals, and nor are the places that it `keeps`. */
  state(
    item: RelationshipItem,
    triple: Triple,
    together: ReadonlySet<string>,
    keeps: string[],
  ): { id: string; isNew: boolean } {
    const { draft, statements } = this;
    const exclusive = this.exclusiveRelations.includes(triple.type);
    const stated: Stated = { additional: item.additional, from: item.validFrom, to: item.validTo, keeps };
    const known = this.spellFor(triple, item.key ?? '', stated, exclusive);
    if (known && stated.from && keepsItsStart(known, stated.from, statements.source)) stated.from = undefined;
    const isMoved = known !== undefined && stated.from !== undefined && stated.from !== known.dates.from?.value;
    const reopened = isMoved ? reopenRivals(draft, known) : [];
    const { id } =
      known ?? draft.putRelationship(relationshipFrom({ id: newGraphId(), ...triple, key: item.key ?? '' }, []));
    const claim = this.say(id, stated);
    const relationship = this.current(id);
    for (const rival of reopened) endAtSuccessor(draft, rival, exclusive);
    if (known) return { id, isNew: false };
    if (exclusive && !item.additional) endRivals(draft, relationship, claim, together);
    endAtSuccessor(draft, relationship, exclusive, new Set(keeps));
    return { id, isNew: true };
  }

  /** Ends the triple; with no `key`, all its parallels. False when there was nothing to end. */
  retract(item: RelationshipItem, triple: Triple): boolean {
    const { time } = this.statements.source;
    const spells = this.spellsOf(triple, item.key).filter(({ dates }) => !dates.wrong);
    if (item.wrong) return this.disown(spells);
    const begun = spells.filter(({ validFrom, statedAt }) => validFrom <= time && statedAt <= time);
    const holding = begun.filter((spell) => holdsAt(spell, time));
    for (const { id } of holding) this.statements.say(id, 'ending', 'retracted', item.validTo);
    if (holding.length > 0) return true;
    // A plan that is called off will never have been true.
    if (this.disown(spells.filter(({ validFrom }) => validFrom > time))) return true;
    const last = begun.at(-1);
    if (last) this.statements.sayOnce(last.id, 'ending', 'retracted', item.validTo);
    return false;
  }

  /** The spell that holds now, if a day was given on which it will end. */
  withPlannedEnd(triple: Triple, key: string | undefined): Relationship | undefined {
    return this.spellsOf(triple, key).find((spell) => spell.dates.to && holdsAt(spell, this.statements.source.time));
  }

  /** Applies the first retraction that was merged before this relationship, but said after it. */
  applyRetractions(id: string, retractions: Claim[]): void {
    const { time } = this.statements.source;
    const claim = inTimeOrder(retractions).find(({ source }) => source.time > time);
    if (!claim) return;
    const isCalledOff = claim.value === 'wrong' || this.current(id).validFrom > claim.source.time;
    if (isCalledOff) this.markWrong(this.current(id), claim.source);
    else this.draft.apply({ ...claim, subjectId: id });
  }

  private current(id: string): Relationship {
    return this.draft.relationships.get(id) as Relationship;
  }

  /** Oldest first. With no key, those of every key. */
  private spellsOf(triple: Triple, key: string | undefined): Relationship[] {
    const spells = this.draft
      .between(triple)
      .filter((spell) => key === undefined || nameKey(spell.key) === nameKey(key));
    return spells.sort((a, b) => compareText(a.validFrom, b.validFrom));
  }

  private spellFor(triple: Triple, key: string, stated: Stated, exclusive: boolean): Relationship | undefined {
    const { source } = this.statements;
    const spells = this.spellsOf(triple, key);
    const repeated = spells.find(({ id }) => {
      const said = this.statements.hasSaid(id, 'existence');
      return (
        said?.source.time === source.time && statedIn(said).from === stated.from && statedIn(said).to === stated.to
      );
    });
    if (repeated || spells.length === 0) return repeated;
    const timeline = exclusive && stated.from ? this.draft.timeline(triple) : [];
    return spellMeant(
      spells,
      stated,
      source,
      timeline.filter(({ targetId }) => targetId !== triple.targetId),
    );
  }

  /** A source has one claim on a relationship. New dates change it; anything else leaves it as it is. */
  private say(id: string, stated: Stated): Claim {
    const said = this.statements.hasSaid(id, 'existence');
    const before = said && statedIn(said);
    const dates = { from: stated.from ?? before?.from, to: stated.to ?? before?.to };
    if (!before) this.statements.say(id, 'existence', statedValue(stated));
    else if (!isDeepStrictEqual(dates, { from: before.from, to: before.to })) {
      this.statements.say(id, 'existence', statedValue({ ...before, ...dates, since: this.current(id).dates.since }));
    }
    return this.statements.hasSaid(id, 'existence') as Claim;
  }

  /** Only what was stated before: a later statement, or one in the same breath, stands. */
  private disown(spells: Relationship[]): boolean {
    const { source } = this.statements;
    const isOlder = ({ id }: Relationship): boolean =>
      this.draft.claimsOn(id).every((claim) => claim.aspect !== 'existence' || claim.source.time < source.time);
    const older = spells.filter(isOlder);
    for (const spell of older) this.markWrong(spell, source);
    return older.length > 0;
  }

  private markWrong(spell: Relationship, source: Claim['source']): void {
    const reopened = reopenRivals(this.draft, spell);
    this.draft.apply({ subjectId: spell.id, aspect: 'ending', name: '', value: 'wrong', source });
    for (const rival of reopened) endAtSuccessor(this.draft, rival, this.exclusiveRelations.includes(spell.type));
  }
}
