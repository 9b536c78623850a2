import { type RawBuilder, sql } from 'kysely';
import { batchesOf } from '../../common/batches';
import { distinct } from '../../common/collections';
import { oneOf } from '../../storage/one-of';
import type { Storage } from '../../storage/storage';
import type { Db } from '../../storage/tables';
import { entityAfter, relationshipAfter } from '../model/claim-rules';
import { identityTerms, nameTerm, speakerTerm } from '../store/entity-terms';
import { type Claim, claimKey, type Entity, layerIdOf, type Relationship } from '../model/records';
import { toClaim, toEntity, toRelationship } from '../store/rows';
import { Tracked } from './tracked';
import type { GraphRef } from '../model/types';
import { type GraphChanges, writeChanges } from '../store/write-changes';

const IDS_PER_READ = 1_000;

/** The part of one layer that a change needs: loaded first, changed in memory by the rules, then saved. */
export class GraphDraft {
  readonly entities = new Tracked<Entity>(({ id }) => id);
  readonly relationships = new Tracked<Relationship>(({ id }) => id);
  readonly claims = new Tracked<Claim>(claimKey);
  readonly layerId: string;
  private readonly entityIdByTerm = new Map<string, string>();
  private readonly idsBySourceAndType = new Map<string, Set<string>>();
  private readonly claimKeysBySubject = new Map<string, Set<string>>();

  private constructor(
    private readonly storage: Storage,
    private readonly tx: Db,
    readonly graph: GraphRef,
  ) {
    this.layerId = layerIdOf(graph);
  }

  /** Holds the layer until the transaction ends. */
  static async open(storage: Storage, tx: Db, graph: GraphRef): Promise<GraphDraft> {
    await storage.lock(tx, layerIdOf(graph));
    return new GraphDraft(storage, tx, graph);
  }

  async loadNamed(names: string[], speakerIds: string[] = []): Promise<void> {
    const terms = [...distinct(names).map(nameTerm), ...speakerIds.map(speakerTerm)];
    for (const batch of batchesOf(terms, IDS_PER_READ)) {
      const found = this.tx.selectFrom('_am_entity_terms').select('entity_id').where('layer', '=', this.layerId);
      const rows = await found.where(oneOf(this.storage, 'term', batch)).execute();
      await this.loadEntities(rows.map((row) => row.entity_id));
    }
  }

  async loadEntities(ids: string[]): Promise<void> {
    for (const batch of batchesOf(distinct(ids), IDS_PER_READ)) {
      const rows = await this.tx
        .selectFrom('_am_entities')
        .selectAll()
        .where(oneOf(this.storage, 'id', batch))
        .execute();
      for (const entity of rows.filter((row) => row.layer === this.layerId).map(toEntity)) {
        if (this.entities.load(entity)) this.putEntity(entity);
      }
    }
  }

  /** Current and ended ones; with `types`, only of those. */
  async loadRelationships(column: 'id' | 'source_id' | 'target_id', ids: string[], types?: string[]): Promise<void> {
    await this.loadRelationshipsWhere(column, ids, types ? oneOf(this.storage, 'type', types) : sql`true`);
  }

  /** Those of these types between the entities, which for a hub is far fewer than all that it has of a type. */
  async loadRelationshipsAmong(entityIds: string[], types: string[]): Promise<void> {
    const { storage } = this;
    const wanted = sql<boolean>`${oneOf(storage, 'type', types)} and ${oneOf(storage, 'target_id', entityIds)}`;
    await this.loadRelationshipsWhere('source_id', types.length > 0 ? entityIds : [], wanted);
  }

  /** With `origin`, only its claims. */
  async loadClaims(subjectIds: string[], origin?: string): Promise<void> {
    for (const batch of batchesOf(distinct(subjectIds), IDS_PER_READ)) {
      const all = this.tx
        .selectFrom('_am_claims')
        .selectAll()
        .where(oneOf(this.storage, 'subject_id', batch));
      const rows = await (origin === undefined ? all : all.where('origin', '=', origin)).execute();
      for (const claim of rows.map(toClaim)) if (this.claims.load(claim)) this.putClaim(claim);
    }
  }

  named(name: string): Entity | undefined {
    return this.entities.get(this.entityIdByTerm.get(nameTerm(name)) ?? '');
  }

  speaker(userId: string): Entity | undefined {
    return this.entities.get(this.entityIdByTerm.get(speakerTerm(userId)) ?? '');
  }

  /** One source's relationships of one type. */
  timeline({ sourceId, type }: Pick<Relationship, 'sourceId' | 'type'>): Relationship[] {
    return [...(this.idsBySourceAndType.get(`${sourceId} ${type}`) ?? [])]
      .map((id) => this.relationships.get(id))
      .filter((found): found is Relationship => found?.sourceId === sourceId && found.type === type);
  }

  /** The loaded claims about an entity or a relationship. */
  claimsOn(subjectId: string): Claim[] {
    return [...(this.claimKeysBySubject.get(subjectId) ?? [])].flatMap((key) => this.claims.get(key) ?? []);
  }

  putEntity(entity: Entity): Entity {
    const before = this.entities.get(entity.id);
    if (before) for (const term of identityTerms(before)) this.entityIdByTerm.delete(term);
    for (const term of identityTerms(entity)) this.entityIdByTerm.set(term, entity.id);
    return this.entities.put(entity);
  }

  putRelationship(relationship: Relationship): Relationship {
    addTo(this.idsBySourceAndType, `${relationship.sourceId} ${relationship.type}`, relationship.id);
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
    else if (entity && claim.aspect === 'alias') this.putEntity(entityAfter(entity, claim));
    else if (entity) this.entities.put(entityAfter(entity, claim));
  }

  /** Removes the subject with its claims, which must be loaded. */
  remove(subject: Entity | Relationship): void {
    for (const claim of this.claimsOn(subject.id)) this.claims.remove(claim);
    if ('sourceId' in subject) this.relationships.remove(subject);
    else this.entities.remove(subject);
  }

  async save(): Promise<GraphChanges> {
    const { entities, relationships, claims } = this;
    const changes = { entities: entities.changes(), relationships: relationships.changes(), claims: claims.changes() };
    await writeChanges(this.storage, this.tx, this.graph, changes);
    return changes;
  }

  private async loadRelationshipsWhere(column: string, ids: string[], condition: RawBuilder<boolean>): Promise<void> {
    for (const batch of batchesOf(distinct(ids), IDS_PER_READ)) {
      const all = this.tx.selectFrom('_am_relationships').selectAll().where(condition);
      const rows = await all.where(oneOf(this.storage, column, batch)).execute();
      for (const relationship of rows.filter((row) => row.layer === this.layerId).map(toRelationship)) {
        if (this.relationships.load(relationship)) this.putRelationship(relationship);
      }
    }
  }
}

function addTo(sets: Map<string, Set<string>>, key: string, member: string): void {
  sets.set(key, (sets.get(key) ?? new Set<string>()).add(member));
}
