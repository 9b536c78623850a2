import { messageOf } from '../../common/agent-error';
import { groupBy } from '../../common/collections';
import type { JsonObject } from '../../common/json';
import { keyOf } from '../../storage/key-of';
import { nameKey } from '../model/names';
import { type Entity, typeOf } from '../model/records';
import { namesSpeaker } from '../model/speaker';
import type { EntityItem, GraphItems, NoteItem, RelationshipItem, Speaker } from '../model/types';
import { type Drop, EntityNamer } from './entity-namer';
import type { GraphDraft } from './graph-draft';
import { saidNote, sayNotes } from './merge-notes';
import { Places } from './places';
import { RelationshipMerger, type Triple } from './relationship-merger';
import type { Statements } from './statements';
import { withdrawEvents } from './withdraw-events';

/** A move says where someone lives, or where something is, from then on. */
export const MOVE = /^((has|have|is|will|just|recently)_)?(mov|relocat|emigrat)(e|es|ed|ing)(_back)?_(in_?)?to$/;
export const WHEREABOUTS = ['lives_in', 'located_in'];

interface Resolved {
  item: RelationshipItem;
  triple: Triple;
}

/** Stands for a triple that was retracted before it was known, so that a late retry cannot make it current. */
export function retractionId(draft: GraphDraft, speaker: Speaker, { source, type, target }: RelationshipItem): string {
  const ends = [source, target].map((name) => (namesSpeaker(name, speaker) ? `\n${speaker.userId}` : nameKey(name)));
  return keyOf(draft.layerId, type, ...ends);
}

function keyOfTriple({ sourceId, type, targetId }: Triple, key = ''): string {
  return `${sourceId} ${type} ${targetId} ${nameKey(key)}`;
}

/** Applies the merge rules to a draft that has loaded all that the items name. */
export class ItemMerger {
  /** The relationships that fell together with an earlier one of the same items. */
  merged = 0;
  private readonly draft: GraphDraft;
  private readonly namer: EntityNamer;
  private readonly relationships: RelationshipMerger;

  constructor(
    private readonly statements: Statements,
    private readonly speaker: Speaker,
    private readonly exclusiveRelations: string[],
    private readonly drop: Drop,
    private readonly statedIds: Set<string>,
  ) {
    this.draft = statements.draft;
    this.namer = new EntityNamer(statements, speaker, drop);
    this.relationships = new RelationshipMerger(statements, exclusiveRelations);
  }

  async merge({ entities, relationships, retractions, renames, notes }: Required<GraphItems>): Promise<void> {
    // Every name is settled before anything is said under it, so that the order of the items does not matter.
    for (const item of renames) this.namer.rename(item);
    const ordered = [...entities.filter(({ sameAs }) => !sameAs), ...entities.filter(({ sameAs }) => sameAs)];
    const named = new Map(ordered.map((item) => [item, this.namer.name(item)]));
    for (const item of entities) this.describe(item, named.get(item));
    const isClear = ({ source, target }: RelationshipItem): boolean =>
      this.namer.isClear(source) && this.namer.isClear(target);
    const stated = relationships.filter(isClear).map((item) => {
      const [source, target] = [this.namer.mention(item.source), this.namer.mention(item.target)];
      return { item, triple: this.tripleOf(source, item.type, target) };
    });
    const retracted = retractions.filter(isClear).map((item) => ({ item, triple: this.knownTriple(item) }));
    const wasWrong = new Map(
      retracted.flatMap(({ item, triple }) => (triple ? [[keyOfTriple(triple, item.key), item.wrong] as const] : [])),
    );
    const standing = stated.flatMap(({ item, triple }): Resolved[] => {
      const key = keyOfTriple(triple, item.key);
      if ((item.validFrom ?? item.validTo) || !wasWrong.has(key)) return [{ item, triple }];
      // Stated again with no dates, what was wrong about it is its planned end.
      const spell = wasWrong.get(key) && this.relationships.withPlannedEnd(triple, item.key);
      return spell ? [{ item: { ...item, validFrom: spell.dates.from?.value }, triple }] : [];
    });
    // What was wrong goes first, so that the same triple can be stated with its right dates.
    for (const { item, triple } of retracted) if (item.wrong) this.retract(item, triple);
    await this.stateAll(standing);
    for (const { item, triple } of retracted) if (!item.wrong) this.retract(item, triple);
    await this.mergeNotes(notes);
  }

  private async mergeNotes(items: NoteItem[]): Promise<void> {
    const endsEvent = ({ kind, ends }: NoteItem): boolean => kind === 'event' && ends;
    const notes = items
      .filter((item) => !endsEvent(item))
      .map((item) => ({ said: saidNote(item, this.namer), ends: item.ends }));
    const stated = notes.map(({ said }) => said);
    await withdrawEvents(this.statements, items.filter(endsEvent), stated);
    await sayNotes(this.statements, notes);
  }

  private tripleOf({ id: sourceId }: Entity, given: string, { id: targetId }: Entity): Triple {
    const has = (type: string): boolean => this.draft.timeline({ sourceId, type }).length > 0;
    const isOwnType = !MOVE.test(given) || this.exclusiveRelations.includes(given) || has(given);
    if (isOwnType) return { sourceId, type: given, targetId };
    const isPerson =
      typeOf(this.draft.entities.get(sourceId) as Entity) === 'person' || this.namer.find('user')?.id === sourceId;
    return { sourceId, type: WHEREABOUTS.find(has) ?? (isPerson ? 'lives_in' : given), targetId };
  }

  private knownTriple({ source, type, target }: RelationshipItem): Triple | undefined {
    const [from, to] = [this.namer.find(source), this.namer.find(target)];
    return from && to && this.tripleOf(from, type, to);
  }

  private describe({ name, type, properties }: EntityItem, entity: Entity | undefined): void {
    if (!entity) return;
    if (type && (this.statements.isManual || type !== 'thing')) this.statements.sayType(entity, type);
    this.sayProperties(entity.id, properties, name);
  }

  private sayProperties(id: string, given: JsonObject, what: string): void {
    if (this.statements.isManual) return this.statements.sayProperties(id, given, what);
    try {
      this.statements.sayProperties(id, given, what);
    } catch (error) {
      this.drop(what, messageOf(error));
    }
  }

  private async stateAll(stated: Resolved[]): Promise<void> {
    const { draft } = this;
    const rivalsOf = (triple: Triple, together: ReadonlySet<string>): string[] =>
      this.exclusiveRelations.includes(triple.type) && draft.between(triple).every(({ validTo }) => validTo !== null)
        ? draft
            .timeline(triple)
            .flatMap(({ targetId, validTo }) => (validTo === null && !together.has(targetId) ? targetId : []))
        : [];
    const contested = stated.flatMap(({ triple }) => {
      const rivals = rivalsOf(triple, new Set([triple.targetId]));
      return rivals.length > 0 ? [triple.targetId, ...rivals] : [];
    });
    await Places.load(draft, contested);
    const places = new Places(
      draft,
      stated.map(({ triple }) => triple),
      this.statements.source.time,
    );
    const moments = groupBy(
      stated,
      ({ item, triple }) => `${triple.sourceId} ${triple.type} ${item.validFrom} ${item.validTo}`,
    );
    for (const moment of moments.values()) {
      const together = new Set(moment.map(({ triple }) => triple.targetId));
      for (const { item, triple } of moment) {
        const keeps = rivalsOf(triple, together).filter((rival) => places.areNested(rival, triple.targetId));
        const { id, isNew } = this.relationships.state(item, triple, together, keeps);
        this.sayProperties(id, item.properties, `${item.source} ${item.type} ${item.target}`);
        if (this.statedIds.has(id)) this.merged += 1;
        this.statedIds.add(id);
        if (!isNew || this.statements.isManual) continue;
        this.relationships.applyRetractions(id, draft.claimsOn(retractionId(draft, this.speaker, item)));
      }
    }
  }

  private retract(item: RelationshipItem, triple: Triple | undefined): void {
    const { statements, draft } = this;
    if (triple && this.relationships.retract(item, triple)) return;
    const isRepeated =
      triple &&
      draft.between(triple).some(({ id }) => statements.hasSaid(id, 'ending', item.validTo)?.value === 'wrong');
    if (statements.isManual || isRepeated) return;
    statements.sayOnce(
      retractionId(draft, this.speaker, item),
      'ending',
      item.wrong ? 'wrong' : 'retracted',
      item.validTo,
    );
  }
}
