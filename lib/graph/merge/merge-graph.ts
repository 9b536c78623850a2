import { isDeepStrictEqual } from 'node:util';
import { distinct } from '../../common/collections';
import { MASK, maskDeep, namesCredential } from '../../common/secrets';
import type { Storage } from '../../storage/storage';
import type { Db } from '../../storage/tables';
import { GraphDraft } from './graph-draft';
import type { Drop } from './entity-namer';
import { qualifiedName } from '../model/names';
import { qualifyNames } from '../model/qualify-names';
import type { GraphChanges } from '../store/write-changes';
import { ItemMerger, MOVE, retractionId, WHEREABOUTS } from './item-merger';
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
export interface MergeCounts extends Record<'entities' | 'relationships' | 'updated' | 'ended', number> {
  /** New notes, if there are any. */
  notes?: number;
  /** Relationships that were given more than once and became one, if there are any. A `key` keeps them apart. */
  merged?: number;
}

type Items = Required<GraphItems>;

/** A model's item that is about a credential is dropped: masking alone would miss a plain password. */
function withoutCredentials(items: Items, drop: Drop): Items {
  function clean<Item extends EntityItem | RelationshipItem>(list: Item[]): Item[] {
    return list.flatMap((item) => {
      const names = 'name' in item ? [item.name] : [item.source, item.target];
      const entries = Object.entries(item.properties);
      const kept = entries.filter(([key, value]) => !namesCredential(key) && value !== MASK);
      const isSecret = names.includes(MASK) || namesCredential(item.type ?? '');
      if (isSecret || kept.length < entries.length) {
        drop(isSecret ? (item.type ?? MASK) : names, 'It holds a credential.');
      }
      return isSecret ? [] : [{ ...item, properties: Object.fromEntries(kept) }];
    });
  }
  const secretNotes = items.notes.filter(({ text }) => text.includes(MASK));
  for (const { kind } of secretNotes) drop(kind, 'It holds a credential.');
  const notes = items.notes.filter((note) => !secretNotes.includes(note));
  return { ...items, entities: clean(items.entities), relationships: clean(items.relationships), notes };
}

async function loadFor(draft: GraphDraft, { speaker, source, exclusiveRelations }: Merge, items: Items): Promise<void> {
  const triples = [...items.relationships, ...items.retractions];
  const names = [
    ...speakerNames(draft.graph.layer, speaker),
    ...items.entities.flatMap((item) => [qualifiedName(item), item.sameAs ?? item.name, ...item.aliases]),
    ...triples.flatMap((triple) => [triple.source, triple.target]),
    ...items.renames.flatMap(({ from, to }) => [from, to]),
    ...items.notes.flatMap(({ about }) => about),
  ];
  await draft.loadNamed(names, speaker.userId === null ? [] : [speaker.userId]);
  const entityIds = draft.entities.values().map(({ id }) => id);
  const types = distinct(triples.map(({ type }) => type));
  const moves = types.filter((type) => MOVE.test(type));
  // Only under an exclusive type does a relationship bear on those with other targets.
  const whole = [
    ...types.filter((type) => exclusiveRelations.includes(type)),
    ...(moves.length > 0 ? [...moves, ...WHEREABOUTS] : []),
  ];
  await draft.loadRelationshipsAmong(entityIds, types, whole);
  const relationships = draft.relationships.values();
  await draft.loadClaims([...entityIds, ...relationships.map(({ id }) => id)], originOf(source));
  // Only a merge that comes late, or reaches into the past, needs to know who else said what.
  const reachesBack = items.retractions.length > 0 || triples.some(({ validFrom, validTo }) => validFrom ?? validTo);
  const isLater = ({ statedAt, dates }: Relationship): boolean =>
    statedAt > source.time || (dates.from?.time ?? '') > source.time;
  const contested = reachesBack || relationships.some(isLater) ? relationships : [];
  const retractionIds = source.runId === null ? [] : triples.map((triple) => retractionId(draft, speaker, triple));
  await draft.loadClaims([...contested.map(({ id }) => id), ...retractionIds]);
}

function shown(subject: Entity | Relationship): unknown {
  return [valuesOf(subject.properties), 'name' in subject && [subject.name, typeOf(subject), subject.aliases]];
}

function countsOf({ entities, relationships, notes }: GraphChanges, merged: number): MergeCounts {
  const added = (changes: Change<unknown>[]): number => changes.filter(({ before }) => !before).length;
  const updated = [...entities, ...relationships].filter(
    ({ before, after }) => before && after && !isDeepStrictEqual(shown(before), shown(after)),
  );
  const ended = relationships.filter(({ before, after }) => before && !before.validTo && after?.validTo);
  const withdrawn = notes.filter(({ before, after }) => before && !before.ended && after?.ended);
  return {
    entities: added(entities),
    relationships: added(relationships),
    updated: updated.length,
    ended: ended.length + withdrawn.length,
    ...(added(notes) > 0 && { notes: added(notes) }),
    ...(merged > 0 && { merged }),
  };
}

/** `stated` gathers the ids of the relationships, for a merge that goes in several steps. */
export async function mergeGraph(
  storage: Storage,
  tx: Db,
  merge: Merge,
  stated = new Set<string>(),
): Promise<{ counts: MergeCounts; dropped: DroppedItem[] }> {
  const dropped: DroppedItem[] = [];
  const drop: Drop = (item, reason) => void dropped.push({ item: describeItem(item), reason });
  let { speaker } = merge;
  let items = qualifyNames({ ...merge.items, renames: merge.items.renames ?? [], notes: merge.items.notes ?? [] });
  if (merge.redactSecrets) [items, speaker] = [maskDeep(items), { ...speaker, name: maskDeep(speaker.name) }];
  if (merge.redactSecrets && merge.source.runId !== null) items = withoutCredentials(items, drop);
  const draft = await GraphDraft.open(storage, tx, merge.graph);
  await loadFor(draft, { ...merge, speaker }, items);
  const merger = new ItemMerger(new Statements(draft, merge.source), speaker, merge.exclusiveRelations, drop, stated);
  await merger.merge(items);
  return { counts: countsOf(await draft.save(), merger.merged), dropped };
}
