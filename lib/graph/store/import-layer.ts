import { distinct, getOrSet } from '../../common/collections';
import { keyOf } from '../../storage/key-of';
import { oneOf } from '../../storage/one-of';
import type { Storage } from '../../storage/storage';
import type { Db } from '../../storage/tables';
import { type EntityIdentity, relationshipFrom } from '../model/claim-rules';
import { adoptClaims, keepAsAlias, refoldEntity, refoldRelationship } from '../merge/draft-steps';
import type { ExportedEntity, ExportedNote, ExportedRelationship } from './export-layer';
import { GraphDraft, timelineKey } from '../merge/graph-draft';
import { speakerNames } from '../model/speaker';
import type { Relationship } from '../model/records';
import { refoldNote } from '../merge/merge-notes';
import { isFromSourcesOf, loadTellingClaims } from '../merge/repeated-claims';
import { endAtFirstNews, endReplaced } from '../merge/timeline';
import { nameKey } from '../model/names';
import { noteId, type SaidNote } from '../model/notes';
import { statedIn, statedValue } from '../model/validity';
import type { GraphRef } from '../model/types';

/** Adds an export's entities, then its relationships, to graphs that may have some of them already. */
export class GraphImport {
  /** From the ids in the file to those here. */
  private readonly entityIds = new Map<string, string>();

  constructor(
    private readonly storage: Storage,
    /** The ids of all relationships in the file. Among themselves they stay as the file has them. */
    private readonly relationshipIds: ReadonlySet<string>,
  ) {}

  async addEntities(tx: Db, graph: GraphRef, records: ExportedEntity[]): Promise<number> {
    const draft = await GraphDraft.open(this.storage, tx, graph);
    const ids = await this.idsHere(tx, '_am_entities', draft, records);
    await draft.loadEntities([...ids.values(), ...records.flatMap(({ id }) => this.entityIds.get(id) ?? [])]);
    const names = records.flatMap(({ name, speakerId, claims }) => [
      ...speakerNames(graph.layer, { name, userId: speakerId }),
      ...claims.flatMap((claim) =>
        claim.aspect === 'alias' ? claim.name : claim.aspect === 'name' ? String(claim.value) : [],
      ),
    ]);
    await draft.loadNamed(
      [...records.map(({ name }) => name), ...names],
      records.flatMap(({ speakerId }) => speakerId ?? []),
    );
    const knownIds = draft.entities.values().map(({ id }) => id);
    await loadTellingClaims(
      draft,
      knownIds,
      isFromSourcesOf(
        draft,
        records.flatMap(({ claims }) => claims),
      ),
    );
    for (const record of records) {
      const entity = this.entityFor(draft, ids.get(record.id) ?? record.id, record);
      // Someone may have deleted it since an earlier piece of its record.
      if (!draft.entities.get(entity.id) && !record.claims.some(({ aspect }) => aspect === 'existence')) continue;
      const isFree = (alias: string): boolean => [undefined, entity.id].includes(draft.named(alias)?.id);
      adoptClaims(
        draft,
        entity.id,
        record.claims
          .filter(({ aspect, name }) => aspect !== 'alias' || isFree(name))
          .filter(({ aspect, value }) => aspect !== 'name' || isFree(String(value))),
      );
      refoldKeepingName(draft, entity);
      this.entityIds.set(record.id, entity.id);
    }
    return (await draft.save()).entities.filter(({ before }) => !before).length;
  }

  async addRelationships(
    tx: Db,
    graph: GraphRef,
    records: ExportedRelationship[],
    exclusive: string[],
  ): Promise<number> {
    const draft = await GraphDraft.open(this.storage, tx, graph);
    const ids = await this.idsHere(tx, '_am_relationships', draft, records);
    const here = (id: string): string => this.entityIds.get(id) ?? id;
    const entityIds = distinct(records.flatMap(({ sourceId, targetId }) => [here(sourceId), here(targetId)]));
    await draft.loadEntities(entityIds);
    await draft.loadRelationships('id', [...ids.values()]);
    const types = distinct(records.map(({ type }) => type));
    await draft.loadRelationshipsAmong(
      entityIds,
      types,
      types.filter((type) => exclusive.includes(type)),
    );
    await draft.loadClaims(draft.relationships.values().map(({ id }) => id));
    const wasHereBefore = this.notFromFile(draft);
    const addedByTimeline = new Map<string, Map<string, Relationship>>();
    for (const { id: fileId, type, key = '', claims: fileClaims, ...ends } of records) {
      const claims = fileClaims.map((claim) => {
        const stated = claim.aspect === 'existence' ? statedIn(claim) : undefined;
        return stated?.keeps ? { ...claim, value: statedValue({ ...stated, keeps: stated.keeps.map(here) }) } : claim;
      });
      const identity = {
        id: ids.get(fileId) ?? fileId,
        type,
        key,
        sourceId: here(ends.sourceId),
        targetId: here(ends.targetId),
      };
      // Someone may have deleted an end since it was imported.
      if (!draft.entities.get(identity.sourceId) || !draft.entities.get(identity.targetId)) continue;
      const given = relationshipFrom(
        identity,
        claims.map((claim) => ({ ...claim, subjectId: identity.id })),
      );
      const spells = (): Relationship[] => draft.between(identity).filter(wasHereBefore);
      const added = exclusive.includes(type)
        ? getOrSet(addedByTimeline, timelineKey(given), () => new Map())
        : undefined;
      // An earlier record may end one of them.
      if (added) endAtFirstNews(draft, spells(), [...added.values()]);
      const same = draft.relationships.get(identity.id) ?? spells().find((other) => overlap(other, given)) ?? given;
      adoptClaims(draft, same.id, claims);
      const relationship = refoldRelationship(draft, same);
      added?.set(relationship.id, relationship);
    }
    for (const [first] of [...addedByTimeline.values()].map((added) => added.values())) {
      if (first && draft.timeline(first).some(wasHereBefore)) endReplaced(draft, first);
    }
    return (await draft.save()).relationships.filter(({ before }) => !before).length;
  }

  /** A note's id follows from its layer and what it says, so the file's is not used. */
  async addNotes(tx: Db, graph: GraphRef, records: ExportedNote[]): Promise<number> {
    const draft = await GraphDraft.open(this.storage, tx, graph);
    const notes = records.flatMap(({ claims }) => {
      const first = claims.find(({ aspect }) => aspect === 'note');
      return first ? { claims, id: noteId(draft.layerId, first.value as unknown as SaidNote, first.source) } : [];
    });
    await draft.loadNotes(notes.map(({ id }) => id));
    await draft.loadClaims(notes.map(({ id }) => id));
    for (const { id, claims } of notes) {
      adoptClaims(draft, id, claims);
      refoldNote(draft, id);
    }
    return (await draft.save()).notes.filter(({ before }) => !before).length;
  }

  private notFromFile(draft: GraphDraft): (relationship: Relationship) => boolean {
    return ({ id }) => draft.relationships.isStored(id) && !this.relationshipIds.has(id.replace(/^x.{8}/, ''));
  }

  /** A record keeps its id, unless another graph in this database has that. It then gets the same new id each time. */
  private async idsHere(
    tx: Db,
    table: '_am_entities' | '_am_relationships',
    { layerId }: GraphDraft,
    records: { id: string }[],
  ): Promise<Map<string, string>> {
    const copyId = (id: string): string => `x${keyOf(layerId).slice(0, 8)}${id}`;
    const wanted = records.flatMap(({ id }) => [id, copyId(id)]);
    const rows = await tx
      .selectFrom(table)
      .select(['id', 'layer'])
      .where(oneOf(this.storage, 'id', wanted))
      .execute();
    const layers = new Map(rows.map(({ id, layer }) => [id, layer]));
    const isCopy = (id: string): boolean => layers.has(copyId(id)) || (layers.get(id) ?? layerId) !== layerId;
    return new Map(records.map(({ id }) => [id, isCopy(id) ? copyId(id) : id]));
  }

  private entityFor(draft: GraphDraft, id: string, { id: fileId, name, speakerId }: ExportedEntity): EntityIdentity {
    // A later piece of a record goes where its first went.
    const known =
      draft.entities.get(this.entityIds.get(fileId) ?? id) ??
      draft.entities.get(id) ??
      (speakerId === null ? undefined : draft.speaker(speakerId));
    if (known) return known;
    const namesake = draft.named(name);
    if (!namesake) return { id, name, speakerId };
    if (speakerId === null || namesake.speakerId === null)
      return { ...namesake, speakerId: namesake.speakerId ?? speakerId };
    // Two users of one name stay two.
    const free = speakerNames(draft.graph.layer, { name, userId: speakerId }).find((other) => !draft.named(other));
    return { id, name: free ?? `#${id}`, speakerId };
  }
}

/** The file may rename an entity that is here. Its old name would last only until the next fold, without a claim. */
function refoldKeepingName(draft: GraphDraft, entity: EntityIdentity): void {
  const isOld = (name: string): boolean => nameKey(name) === nameKey(entity.name);
  if (isOld(refoldEntity(draft, entity).name)) return;
  const claims = draft.claimsOn(entity.id);
  if (!claims.some(({ aspect, name }) => aspect === 'alias' && isOld(name))) keepAsAlias(draft, entity, claims);
}

function overlap(a: Relationship, b: Relationship): boolean {
  const startsInTime = (one: Relationship, other: Relationship): boolean =>
    other.validTo === null || one.validFrom < other.validTo || one.validFrom === other.validFrom;
  const isAlike = a.targetId === b.targetId && nameKey(a.key) === nameKey(b.key) && a.dates.wrong === b.dates.wrong;
  return isAlike && startsInTime(a, b) && startsInTime(b, a);
}
