import { type RawBuilder, sql } from 'kysely';
import { batchesOf } from '../../common/batches';
import { distinct, getOrSet } from '../../common/collections';
import { memberTag } from '../../common/member-label';
import { untagged } from '../model/names';
import type { ClaimRow, EntityRow, NoteRow, RelationshipRow } from '../../storage/graph-tables';
import { oneOf } from '../../storage/one-of';
import type { Storage } from '../../storage/storage';
import type { Db } from '../../storage/tables';
import { entityAfter, relationshipAfter } from '../model/claim-rules';
import { identityTerms, namesakeTerm, namesakeTerms, nameTerm, speakerTerm } from '../store/entity-terms';
import { type Claim, claimKey, type Entity, layerIdOf, type Note, type Relationship } from '../model/records';
import { toClaim, toEntity, toNote, toRelationship } from '../store/rows';
import { Tracked } from './tracked';
import type { GraphRef } from '../model/types';
import { type GraphChanges, writeChanges } from '../store/write-changes';

const IDS_PER_READ = 1_000;

/** One source's relationships of one type. */
export type Timeline = Pick<Relationship, 'sourceId' | 'type'>;

export function timelineKey({ sourceId, type }: Timeline): string {
  return `${sourceId} ${type}`;
}

/** The part of one layer that a change needs: loaded first, changed in memory by the rules, then saved. */
export class GraphDraft {
  readonly entities = new Tracked<Entity>(({ id }) => id);
  readonly relationships = new Tracked<Relationship>(({ id }) => id);
  readonly notes = new Tracked<Note>(({ id }) => id);
  readonly claims = new Tracked<Claim>(claimKey);
  readonly layerId: string;
  private readonly entityIdByTerm = new Map<string, string>();
  private isStoredLayer = false;
  private readonly namesakeIds = new Map<string, Set<string>>();
  private readonly idsByTriple = new Map<string, Set<string>>();
  private readonly idsBySourceAndType = new Map<string, Set<string>>();
  private readonly claimKeysBySubject = new Map<string, Set<string>>();
  private readonly withAllClaims = new Set<string>();

  private constructor(
    readonly storage: Storage,
    readonly tx: Db,
    readonly graph: GraphRef,
  ) {
    this.layerId = layerIdOf(graph);
  }

  /** Holds the layer until the transaction ends. */
  static async open(storage: Storage, tx: Db, graph: GraphRef): Promise<GraphDraft> {
    await storage.lock(tx, layerIdOf(graph));
    return new GraphDraft(storage, tx, graph);
  }

  /** With the namesakes of each name. */
  async loadNamed(names: string[], speakerIds: string[] = []): Promise<void> {
    const terms = [
      ...distinct([...names, ...names.flatMap((name) => untagged(name)?.name ?? [])]).flatMap((name) => [
        nameTerm(name),
        namesakeTerm(name),
      ]),
      ...speakerIds.map(speakerTerm),
    ];
    for (const batch of batchesOf(terms, IDS_PER_READ)) {
      await this.loadEntitiesWhere(sql`id in (select entity_id from _am_entity_terms
        where layer = ${this.layerId} and ${oneOf(this.storage, 'term', batch)})`);
    }
  }

  async loadEntities(ids: string[]): Promise<void> {
    for (const batch of batchesOf(distinct(ids), IDS_PER_READ))
      await this.loadEntitiesWhere(oneOf(this.storage, 'id', batch));
  }

  async loadNotes(ids: string[]): Promise<void> {
    for (const batch of batchesOf(distinct(ids), IDS_PER_READ)) {
      await this.loadNotesWhere(oneOf(this.storage, 'id', batch));
    }
  }

  async loadNotesUnder(terms: string[]): Promise<void> {
    const filed = sql`id in (select note_id from _am_note_terms where layer = ${this.layerId} and ${oneOf(this.storage, 'term', terms)})`;
    await this.loadNotesWhere(filed);
  }

  async loadNotesWithAll(terms: string[]): Promise<void> {
    const filed = sql`id in (select note_id from _am_note_terms
      where layer = ${this.layerId} and ${oneOf(this.storage, 'term', terms)}
      group by note_id having count(*) = ${distinct(terms).length})`;
    await this.loadNotesWhere(filed);
  }

  /** Current and ended ones; with `types`, only of those. */
  async loadRelationships(column: 'id' | 'source_id' | 'target_id', ids: string[], types?: string[]): Promise<void> {
    await this.loadRelationshipsWhere(column, ids, types ? oneOf(this.storage, 'type', types) : sql`true`);
  }

  /** Those of `types` between the entities, which for a hub is far fewer than all, and all of their `wholeTypes`. */
  async loadRelationshipsAmong(entityIds: string[], types: string[], wholeTypes: string[]): Promise<void> {
    const { storage } = this;
    const among = sql`${oneOf(storage, 'type', types)} and ${oneOf(storage, 'target_id', entityIds)}`;
    const wanted = sql<boolean>`(${oneOf(storage, 'type', wholeTypes)} or ${among})`;
    await this.loadRelationshipsWhere('source_id', types.length > 0 ? entityIds : [], wanted);
  }

  /** The open relationships by which these entities lie `within` others, or by which others hold them. */
  async loadContainers(ids: string[], within: string[], holds: string[]): Promise<Relationship[]> {
    const side = (column: string, types: string[]): RawBuilder<unknown> =>
      sql`select id from _am_relationships where ${oneOf(this.storage, column, ids)} and valid_to = '' and ${oneOf(this.storage, 'type', types)}`;
    return this.loadRelationshipRows(sql`id in (${side('source_id', within)} union all ${side('target_id', holds)})`);
  }

  /** With `origin`, only its claims. */
  async loadClaims(subjectIds: string[], origin?: string): Promise<void> {
    const unread = distinct(subjectIds).filter((id) => !this.withAllClaims.has(id));
    if (origin === undefined) for (const id of unread) this.withAllClaims.add(id);
    for (const batch of batchesOf(unread, IDS_PER_READ)) {
      const whose = origin === undefined ? sql`true` : sql`origin = ${origin}`;
      await this.loadClaimsWhere(sql`${oneOf(this.storage, 'subject_id', batch)} and ${whose}`);
    }
  }

  async loadClaimsWhere(condition: RawBuilder<unknown>): Promise<void> {
    // Claims of one instant fold in the order in which they were read.
    const inOrder = sql`${condition} order by subject_id, origin, aspect, slot`;
    const claims = (await this.rowsOf<ClaimRow>('_am_claims', inOrder)).map(toClaim);
    for (const claim of claims) if (this.claims.load(claim)) this.putClaim(claim);
  }

  named(name: string): Entity | undefined {
    const entity = this.entities.get(this.entityIdByTerm.get(nameTerm(name)) ?? '');
    // Prompts show every member of a group with their tag.
    const label = entity ? undefined : untagged(name);
    const member = label && this.named(label.name);
    return member?.speakerId && memberTag(member.speakerId) === label?.tag ? member : entity;
  }

  /** The entities that have this name with a qualifier. */
  namesakes(name: string): Entity[] {
    if (this.namesakeIds.size === 0) return [];
    const term = namesakeTerm(name);
    const entities = [...(this.namesakeIds.get(term) ?? [])].flatMap((id) => this.entities.get(id) ?? []);
    return entities.filter((entity) => namesakeTerms(entity).includes(term));
  }

  speaker(userId: string): Entity | undefined {
    return this.entities.get(this.entityIdByTerm.get(speakerTerm(userId)) ?? '');
  }

  timeline({ sourceId, type }: Timeline): Relationship[] {
    return [...(this.idsBySourceAndType.get(timelineKey({ sourceId, type })) ?? [])]
      .map((id) => this.relationships.get(id))
      .filter((found): found is Relationship => found?.sourceId === sourceId && found.type === type);
  }

  /** The spells and parallels of one triple. */
  between({ sourceId, type, targetId }: Pick<Relationship, 'sourceId' | 'type' | 'targetId'>): Relationship[] {
    return [...(this.idsByTriple.get(`${sourceId} ${type} ${targetId}`) ?? [])]
      .flatMap((id) => this.relationships.get(id) ?? [])
      .filter((found) => found.sourceId === sourceId && found.type === type && found.targetId === targetId);
  }

  /** The loaded claims about an entity or a relationship. */
  claimsOn(subjectId: string): Claim[] {
    return [...(this.claimKeysBySubject.get(subjectId) ?? [])].flatMap((key) => this.claims.get(key) ?? []);
  }

  putEntity(entity: Entity): Entity {
    const before = this.entities.get(entity.id);
    if (before) for (const term of identityTerms(before)) this.entityIdByTerm.delete(term);
    for (const term of identityTerms(entity)) this.entityIdByTerm.set(term, entity.id);
    for (const term of namesakeTerms(entity)) addTo(this.namesakeIds, term, entity.id);
    return this.entities.put(entity);
  }

  putRelationship(relationship: Relationship): Relationship {
    const { id, sourceId, type, targetId } = relationship;
    addTo(this.idsBySourceAndType, timelineKey(relationship), id);
    addTo(this.idsByTriple, `${sourceId} ${type} ${targetId}`, id);
    return this.relationships.put(relationship);
  }

  /** Records the claim, with no effect on its subject. */
  putClaim(claim: Claim): void {
    addTo(this.claimKeysBySubject, claim.subjectId, claimKey(claim));
    this.claims.put(claim);
  }

  /** Records the claim and changes its subject. */
  apply(claim: Claim): void {
    this.putClaim(claim);
    const entity = this.entities.get(claim.subjectId);
    const relationship = this.relationships.get(claim.subjectId);
    if (relationship) this.relationships.put(relationshipAfter(relationship, claim));
    else if (entity && ['alias', 'name', 'qualifier'].includes(claim.aspect))
      this.putEntity(entityAfter(entity, claim));
    else if (entity) this.entities.put(entityAfter(entity, claim));
  }

  /** Removes the subject with its claims, which must be loaded. */
  remove(subject: Entity | Relationship | Note): void {
    for (const claim of this.claimsOn(subject.id)) this.claims.remove(claim);
    if ('sourceId' in subject) this.relationships.remove(subject);
    else if ('kind' in subject) this.notes.remove(subject);
    else this.entities.remove(subject);
  }

  async save(): Promise<GraphChanges> {
    const { entities, relationships, notes, claims } = this;
    const changes = {
      entities: entities.changes(),
      relationships: relationships.changes(),
      notes: notes.changes(),
      claims: claims.changes(),
    };
    await writeChanges(this.storage, this.tx, this.graph, changes, this.isStoredLayer);
    return changes;
  }

  /** The layer is tested here, since in the statement it would lead the database to a worse index. */
  private async rowsOf<Row extends { layer: string }>(table: string, condition: RawBuilder<unknown>): Promise<Row[]> {
    const { rows } = await sql<Row>`select * from ${sql.table(table)} where ${condition}`.execute(this.tx);
    const own = rows.filter(({ layer }) => layer === this.layerId);
    this.isStoredLayer ||= own.length > 0;
    return own;
  }

  private async loadEntitiesWhere(condition: RawBuilder<unknown>): Promise<void> {
    const entities = (await this.rowsOf<EntityRow>('_am_entities', condition)).map(toEntity);
    for (const entity of entities) if (this.entities.load(entity)) this.putEntity(entity);
  }

  private async loadRelationshipRows(condition: RawBuilder<unknown>): Promise<Relationship[]> {
    const found = (await this.rowsOf<RelationshipRow>('_am_relationships', condition)).map(toRelationship);
    for (const relationship of found) if (this.relationships.load(relationship)) this.putRelationship(relationship);
    return found;
  }

  private async loadNotesWhere(condition: RawBuilder<unknown>): Promise<void> {
    for (const row of await this.rowsOf<NoteRow>('_am_notes', condition)) this.notes.load(toNote(row));
  }

  private async loadRelationshipsWhere(column: string, ids: string[], condition: RawBuilder<boolean>): Promise<void> {
    for (const batch of batchesOf(distinct(ids), IDS_PER_READ)) {
      await this.loadRelationshipRows(sql`${oneOf(this.storage, column, batch)} and ${condition}`);
    }
  }
}

function addTo(sets: Map<string, Set<string>>, key: string, member: string): void {
  getOrSet(sets, key, () => new Set()).add(member);
}
