import { isDeepStrictEqual } from 'node:util';
import { distinct } from '../../common/collections';
import { MASK, maskDeep, namesCredential } from '../../common/secrets';
import type { Storage } from '../../storage/storage';
import type { Db } from '../../storage/tables';
import { GraphDraft } from './graph-draft';
import { ItemMerger, retractionId } from './item-merger';
import { describeItem } from '../model/parse-items';
import { type Entity, originOf, type Relationship, typeOf, valuesOf } from '../model/records';
import { speakerNames } from '../model/speaker';
import { Statements } from './statements';
import type { Change } from './tracked';
import type { DroppedItem, EntityItem, GraphItems, GraphRef, RelationshipItem, Source, Speaker } from '../model/types';

export interface Merge {
  graph: GraphRef;
  speaker: Speaker;
  source: Source;
  items: GraphItems;
  exclusiveRelations: string[];
  redactSecrets: boolean;
}

/** New entities and relationships, known ones that changed, and relationships that ended. */
export type MergeCounts = Record<'entities' | 'relationships' | 'updated' | 'ended', number>;

/** A model's item that is about a credential is dropped: masking alone would miss a plain password. */
function withoutCredentials(items: GraphItems, dropped: DroppedItem[]): GraphItems {
  function clean<Item extends EntityItem | RelationshipItem>(list: Item[]): Item[] {
    return list.flatMap((item) => {
      const names = 'name' in item ? [item.name] : [item.source, item.target];
      const entries = Object.entries(item.properties);
      const kept = entries.filter(([key, value]) => !namesCredential(key) && value !== MASK);
      const isSecret = names.includes(MASK) || namesCredential(item.type ?? '');
      if (isSecret || kept.length < entries.length) {
        dropped.push({ item: describeItem(isSecret ? (item.type ?? MASK) : names), reason: 'It holds a credential.' });
      }
      return isSecret ? [] : [{ ...item, properties: Object.fromEntries(kept) }];
    });
  }
  return { ...items, entities: clean(items.entities), relationships: clean(items.relationships) };
}

async function loadFor(
  draft: GraphDraft,
  { speaker, source, exclusiveRelations }: Merge,
  items: GraphItems,
): Promise<void> {
  const triples = [...items.relationships, ...items.retractions];
  const names = [
    ...speakerNames(draft.graph.layer, speaker),
    ...items.entities.flatMap(({ name, aliases, sameAs }) => [name, sameAs ?? name, ...aliases]),
    ...triples.flatMap((triple) => [triple.source, triple.target]),
  ];
  await draft.loadNamed(names, speaker.userId === null ? [] : [speaker.userId]);
  const entityIds = draft.entities.values().map(({ id }) => id);
  const types = distinct(triples.map(({ type }) => type));
  await draft.loadRelationshipsAmong(entityIds, types);
  // Only under an exclusive type does a relationship bear on those with other targets.
  const exclusive = types.filter((type) => exclusiveRelations.includes(type));
  if (exclusive.length > 0) await draft.loadRelationships('source_id', entityIds, exclusive);
  const relationships = draft.relationships.values();
  await draft.loadClaims([...entityIds, ...relationships.map(({ id }) => id)], originOf(source));
  // Only a merge that comes late needs to know who said what after it.
  const earliest = triples.reduce((time, { validFrom = time }) => (validFrom < time ? validFrom : time), source.time);
  await draft.loadClaims(relationships.filter(({ statedAt }) => statedAt > earliest).map(({ id }) => id));
  if (source.runId !== null) await draft.loadClaims(triples.map((triple) => retractionId(draft, speaker, triple)));
}

function shown(subject: Entity | Relationship): unknown {
  return [valuesOf(subject.properties), 'name' in subject && [subject.name, typeOf(subject), subject.aliases]];
}

function countsOf(entities: Change<Entity>[], relationships: Change<Relationship>[]): MergeCounts {
  const added = (changes: Change<unknown>[]): number => changes.filter(({ before }) => !before).length;
  const updated = [...entities, ...relationships].filter(
    ({ before, after }) => before && after && !isDeepStrictEqual(shown(before), shown(after)),
  );
  const ended = relationships.filter(({ before, after }) => before && !before.validTo && after?.validTo);
  return {
    entities: added(entities),
    relationships: added(relationships),
    updated: updated.length,
    ended: ended.length,
  };
}

export async function mergeGraph(
  storage: Storage,
  tx: Db,
  merge: Merge,
): Promise<{ counts: MergeCounts; dropped: DroppedItem[] }> {
  const dropped: DroppedItem[] = [];
  let { items, speaker } = merge;
  if (merge.redactSecrets) [items, speaker] = [maskDeep(items), { ...speaker, name: maskDeep(speaker.name) }];
  if (merge.redactSecrets && merge.source.runId !== null) items = withoutCredentials(items, dropped);
  const draft = await GraphDraft.open(storage, tx, merge.graph);
  await loadFor(draft, { ...merge, speaker }, items);
  new ItemMerger(new Statements(draft, merge.source), speaker, merge.exclusiveRelations, dropped).merge(items);
  const { entities, relationships } = await draft.save();
  return { counts: countsOf(entities, relationships), dropped };
}
