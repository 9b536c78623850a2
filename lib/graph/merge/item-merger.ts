import { messageOf } from '../../common/agent-error';
import { groupBy } from '../../common/collections';
import type { JsonObject } from '../../common/json';
import { keyOf } from '../../storage/key-of';
import { inTimeOrder } from '../model/claim-rules';
import type { GraphDraft } from './graph-draft';
import { nameKey, SPEAKER } from '../model/names';
import { describeItem } from '../model/parse-items';
import type { Entity, Relationship } from '../model/records';
import { namesSpeaker, newEntity, speakerEntity, speakerNames } from '../model/speaker';
import type { Statements } from './statements';
import { endBy, endRivals, retract, state, successorOf, type Triple } from './timeline';
import type { DroppedItem, EntityItem, GraphItems, RelationshipItem, Speaker } from '../model/types';
import { startOf } from '../model/when';

/** Stands for a triple that was retracted before it was known, so that a late retry cannot make it current. */
export function retractionId(draft: GraphDraft, speaker: Speaker, { source, type, target }: RelationshipItem): string {
  const ends = [source, target].map((name) => (namesSpeaker(name, speaker) ? `\n${speaker.userId}` : nameKey(name)));
  return keyOf(draft.layerId, type, ...ends);
}

function keyOfTriple({ sourceId, type, targetId }: Triple): string {
  return `${sourceId} ${type} ${targetId}`;
}

/** Applies the merge rules to a draft that has loaded all that the items name. */
export class ItemMerger {
  private readonly draft: GraphDraft;

  constructor(
    private readonly statements: Statements,
    private readonly speaker: Speaker,
    private readonly exclusiveRelations: string[],
    private readonly dropped: DroppedItem[],
  ) {
    this.draft = statements.draft;
  }

  merge({ entities, relationships, retractions }: GraphItems): void {
    // Every name is settled before anything is said under it, so that the order of the items does not matter.
    for (const item of entities.filter(({ sameAs }) => !sameAs)) this.nameEntity(item);
    for (const item of entities.filter(({ sameAs }) => sameAs)) this.nameEntity(item);
    for (const item of entities) this.describeEntity(item);
    const retracted = retractions.map((item) => ({ item, triple: this.knownTriple(item) }));
    const stated = relationships.map((item) => ({
      item,
      triple: { sourceId: this.mention(item.source).id, type: item.type, targetId: this.mention(item.target).id },
    }));
    const ending = new Set(retractions.flatMap((item) => this.knownTriple(item) ?? []).map(keyOfTriple));
    const holding = stated.filter(({ triple }) => !ending.has(keyOfTriple(triple)));
    const moments = groupBy(holding, ({ item, triple }) => `${triple.sourceId} ${triple.type} ${item.validFrom}`);
    for (const moment of moments.values()) {
      const together = new Set(moment.map(({ triple }) => triple.targetId));
      for (const { item, triple } of moment) this.mergeRelationship(item, triple, together);
    }
    for (const { item, triple } of retracted) {
      if ((triple && retract(this.statements, triple)) || this.statements.isManual) continue;
      this.statements.sayOnce(retractionId(this.draft, this.speaker, item), 'ending', 'retracted');
    }
  }

  private isSpeaker(name: string): boolean {
    return this.statements.isManual ? nameKey(name) === SPEAKER : namesSpeaker(name, this.speaker);
  }

  private find(name: string): Entity | undefined {
    if (!this.isSpeaker(name)) return this.draft.named(name);
    const [spoken = SPEAKER] = speakerNames(this.draft.graph.layer, this.speaker);
    return this.speaker.userId === null ? this.draft.named(spoken) : this.draft.speaker(this.speaker.userId);
  }

  private knownTriple({ source, type, target }: RelationshipItem): Triple | undefined {
    const [from, to] = [this.find(source), this.find(target)];
    return from && to && { sourceId: from.id, type, targetId: to.id };
  }

  /** The entity of that name, made if it is missing. This source now vouches for it. */
  private mention(name: string): Entity {
    const { draft } = this;
    const isSpeaker = this.isSpeaker(name);
    const entity = isSpeaker ? speakerEntity(draft, this.speaker) : (draft.named(name) ?? newEntity(draft, name));
    this.statements.sayOnce(entity.id, 'existence', isSpeaker ? entity.name : name);
    return entity;
  }

  /** Two entities that both exist are never joined here: that is for a person to decide. */
  private nameEntity({ name, type = 'person', sameAs, aliases }: EntityItem): void {
    const isKnown = (other: string): boolean => this.isSpeaker(other) || this.find(other) !== undefined;
    const fits = (other: string): boolean => !this.isSpeaker(other) || ['person', SPEAKER].includes(type);
    const isOtherName = sameAs !== undefined && !isKnown(name) && isKnown(sameAs) && fits(sameAs);
    const { id } = this.mention(isOtherName ? sameAs : name);
    for (const alias of isOtherName ? [name, ...aliases] : aliases) {
      const isFree = !this.isSpeaker(alias) && [undefined, id].includes(this.find(alias)?.id);
      if (isFree) this.statements.sayOnce(id, 'alias', null, alias);
      else this.dropped.push({ item: describeItem(alias), reason: 'The alias names another entity.' });
    }
  }

  private describeEntity({ name, type, properties }: EntityItem): void {
    const entity = this.mention(name);
    if (type && (this.statements.isManual || type !== 'thing')) this.statements.sayType(entity, type);
    this.sayProperties(this.statements, entity, properties, name);
  }

  private sayProperties(statements: Statements, subject: Entity | Relationship, given: JsonObject, what: string): void {
    if (statements.isManual) return statements.sayProperties(subject, given, what);
    // A model fills in blanks where it knows nothing.
    const known = Object.entries(given).filter(([, value]) => value !== null && value !== '');
    try {
      statements.sayProperties(subject, Object.fromEntries(known), what);
    } catch (error) {
      this.dropped.push({ item: describeItem(what), reason: messageOf(error) });
    }
  }

  private mergeRelationship(item: RelationshipItem, triple: Triple, together: ReadonlySet<string>): void {
    const { draft } = this;
    const from = item.validFrom ?? item.validTo;
    const statements = this.statements.at(from && startOf(from));
    const { relationship, isNew } = state(statements, triple, item.additional);
    this.sayProperties(statements, relationship, item.properties, `${item.source} ${item.type} ${item.target}`);
    if (item.validTo) retract(statements.at(startOf(item.validTo)), triple);
    if (!isNew) return;
    const exclusive = this.exclusiveRelations.includes(item.type);
    if (exclusive && !item.additional) endRivals(statements, relationship, together);
    const successor = successorOf(draft, relationship, exclusive);
    if (successor && !item.validTo) endBy(draft, relationship, successor, 'replaced');
    if (statements.isManual) return;
    const retractions = inTimeOrder(draft.claimsOn(retractionId(draft, this.speaker, item)));
    const retraction = retractions.find(({ source }) => source.time > relationship.validFrom);
    if (retraction) endBy(draft, relationship, retraction, 'retracted');
  }
}
