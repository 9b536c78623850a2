import { nameKey, qualifiedName, SPEAKER } from '../model/names';
import { type Entity, typeOf } from '../model/records';
import { namesSpeaker, newEntity, speakerEntity, speakerNames } from '../model/speaker';
import type { EntityItem, RenameItem, Speaker } from '../model/types';
import type { GraphDraft } from './graph-draft';
import type { Statements } from './statements';

export type Drop = (item: unknown, reason: string) => void;

/** Decides which entity a name means, and records the names that a source gives. */
export class EntityNamer {
  private readonly draft: GraphDraft;

  constructor(
    private readonly statements: Statements,
    private readonly speaker: Speaker,
    private readonly drop: Drop,
  ) {
    this.draft = statements.draft;
  }

  isSpeaker(name: string): boolean {
    return this.statements.isManual ? nameKey(name) === SPEAKER : namesSpeaker(name, this.speaker);
  }

  /** The entity of that name or alias, else the only one that has it with a qualifier. */
  find(name: string): Entity | undefined {
    const exact = this.findExactly(name);
    if (exact || this.isSpeaker(name)) return exact;
    const namesakes = this.draft.namesakes(name);
    return namesakes.length === 1 ? namesakes[0] : undefined;
  }

  /** False, and dropped, for a bare name that several entities have. */
  isClear(name: string): boolean {
    const namesakes = this.isSpeaker(name) || this.findExactly(name) ? [] : this.draft.namesakes(name);
    if (namesakes.length <= 1) return true;
    this.drop(
      name,
      `It may mean ${namesakes
        .slice(0, 5)
        .map((entity) => `"${entity.name}"`)
        .join(' or ')}. Say which.`,
    );
    return false;
  }

  /** The entity that the name means, made if it is missing. This source now vouches for it. */
  mention(name: string): Entity {
    const found = this.isSpeaker(name) ? speakerEntity(this.draft, this.speaker) : this.find(name);
    return this.vouchFor(found ?? newEntity(this.draft, name), name);
  }

  /** Two entities that both exist are never joined here: that is for a person to decide. */
  name(item: EntityItem): Entity | undefined {
    const { type = 'person', sameAs, aliases, qualifier } = item;
    const name = qualifiedName(item);
    const isKnown = (other: string): boolean => this.isSpeaker(other) || this.findExactly(other) !== undefined;
    const fits = (other: string): boolean => !this.isSpeaker(other) || ['person', SPEAKER].includes(type);
    const isOtherName = sameAs !== undefined && !isKnown(name) && isKnown(sameAs) && fits(sameAs);
    const entity = isOtherName ? this.mention(sameAs) : this.listed(name, item.type);
    if (!entity) return undefined;
    if (qualifier && !isOtherName) this.statements.sayOnce(entity.id, 'qualifier', qualifier);
    for (const alias of isOtherName ? [name, ...aliases] : aliases) this.addAlias(entity, alias);
    return entity;
  }

  /** Before it is known under either name, the entity is made, so that a late mention of the old one finds it. */
  rename({ from, to }: RenameItem): void {
    if (!this.isClear(from)) return;
    const [known, holder] = [this.find(from), this.findExactly(to)];
    if (this.isSpeaker(to) && !this.isSpeaker(from)) return this.drop({ from, to }, 'The new name means the speaker.');
    if (known && holder && known.id !== holder.id) {
      return this.drop({ from, to }, 'The new name is that of another entity. Choose another, or merge the two.');
    }
    const entity = holder && !known ? this.mention(to) : this.mention(from);
    // A speaker's name comes from the flow.
    if (this.isSpeaker(from)) return this.isSpeaker(to) ? undefined : this.addAlias(entity, to);
    for (const old of [entity.name, from]) if (old !== to) this.statements.sayOnce(entity.id, 'alias', null, old);
    const isSaid = this.statements.hasSaid(entity.id, 'name')?.value === to;
    if (!isSaid || (this.statements.isManual && entity.name !== to)) this.statements.say(entity.id, 'name', to);
  }

  private findExactly(name: string): Entity | undefined {
    if (!this.isSpeaker(name)) return this.draft.named(name);
    const [spoken = SPEAKER] = speakerNames(this.draft.graph.layer, this.speaker);
    return this.speaker.userId === null ? this.draft.named(spoken) : this.draft.speaker(this.speaker.userId);
  }

  private vouchFor(entity: Entity, name: string): Entity {
    const isOwnName = !this.isSpeaker(name) && this.draft.named(name)?.id === entity.id;
    this.statements.sayOnce(entity.id, 'existence', isOwnName ? name : entity.name);
    return entity;
  }

  /** A flow lists exactly what it means. A model may leave out the qualifier, so for it the type decides. */
  private listed(name: string, type: string | undefined): Entity | undefined {
    if (this.isSpeaker(name) || this.findExactly(name)) return this.mention(name);
    const fits = (entity: Entity): boolean => !type || [type, 'thing'].includes(typeOf(entity));
    const [meant, ...others] = this.statements.isManual ? [] : this.draft.namesakes(name).filter(fits);
    if (others.length > 0 && !this.isClear(name)) return undefined;
    return this.vouchFor(meant ?? newEntity(this.draft, name), name);
  }

  private addAlias({ id }: Entity, alias: string): void {
    const isFree = !this.isSpeaker(alias) && [undefined, id].includes(this.findExactly(alias)?.id);
    if (isFree) this.statements.sayOnce(id, 'alias', null, alias);
    else this.drop(alias, 'The alias names another entity.');
  }
}
