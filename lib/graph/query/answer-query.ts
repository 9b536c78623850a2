import { batchesOf } from '../../common/batches';
import { distinct, groupBy } from '../../common/collections';
import { memberTag } from '../../common/member-label';
import type { Conversation } from '../../memory/memory-ref';
import { oneOf } from '../../storage/one-of';
import type { Storage } from '../../storage/storage';
import { nameKey, SPEAKER, untagged } from '../model/names';
import type { Entity } from '../model/records';
import { namesSpeaker } from '../model/speaker';
import type { Speaker } from '../model/types';
import { noteTermsOf } from '../select/find-notes';
import { type Layers, layersOf, Naming } from '../select/naming';
import { namesakeTerm, nameTerm, speakerTerm } from '../store/entity-terms';
import { holding } from '../store/holding';
import { type InLayer, type Link, readEntities, readLinks } from '../store/read-records';
import { inLayers } from '../store/term-lookup';
import { type ListedEntity, listedEntity, listedNote, listedRelationship } from '../view/read-graph';
import type { GraphAnswer, GraphQuery } from './graph-query';
import { hasValues, joinEntities, keyOfEntity, type Match, nearestFirst } from './matches';
import { queryNotes } from './query-notes';
import { everywhere, IDS_PER_STEP, idsUnder, type Reached, walk } from './walk';

/** Past the first step, a few of the ways to an entity show why it was found. */
const WAYS_PER_ENTITY = 3;
const LINKS_PER_ENTITY = 20;

export interface QueryRequest extends Conversation {
  query: GraphQuery;
  speaker: Speaker;
  /** Names members as prompts do. */
  forModel?: boolean;
  /** The page, when it was chosen among several graphs. */
  keys?: string[];
}

async function startsOf(
  storage: Storage,
  layerIds: string[],
  name: string,
  speaker: Speaker,
): Promise<InLayer<Entity>[]> {
  const read = async (terms: string[]): Promise<InLayer<Entity>[]> =>
    readEntities(storage, await idsUnder(storage, layerIds, terms));
  const own = speaker.userId === null ? nameTerm(speaker.name ?? SPEAKER) : speakerTerm(speaker.userId);
  if (namesSpeaker(name, { ...speaker, name: null })) return read([own]);
  const label = untagged(name);
  const named = await read([
    nameTerm(name),
    namesakeTerm(name),
    ...(label ? [nameTerm(label.name)] : []),
    ...(namesSpeaker(name, speaker) ? [own] : []),
  ]);
  const members = named.filter(({ speakerId }) => speakerId !== null && memberTag(speakerId) === label?.tag);
  const meant =
    members.length > 0 ? members : named.filter((entity) => !label || nameKey(entity.name) !== nameKey(label.name));
  const twins = meant.map((entity) =>
    entity.speakerId === null ? nameTerm(entity.name) : speakerTerm(entity.speakerId),
  );
  return layerIds.length > 1
    ? [...new Map([...meant, ...(await read(twins))].map((entity) => [entity.id, entity])).values()]
    : meant;
}

async function matchesAmong(
  storage: Storage,
  reached: Map<string, Reached>,
  { type, where }: GraphQuery,
): Promise<(Match & { ids: string[] })[]> {
  const hasWhere = Object.keys(where).length > 0;
  // People and models ask for "pumps".
  const types = type && [type, type.replace(/s$/, ''), type.replace(/es$/, ''), type.replace(/ies$/, 'y')];
  const matches = new Map<string, Match & { ids: string[]; fits: boolean }>();
  for (const batch of batchesOf([...reached.keys()], IDS_PER_STEP)) {
    const found = storage.db.selectFrom('_am_entities').select(['id', 'name', 'type', 'speaker_id']);
    for (const row of await found
      .$if(hasWhere, (all) => all.select('state'))
      .where(oneOf(storage, 'id', batch))
      .execute()) {
      const properties = row.state ? (JSON.parse(row.state) as Entity).properties : [];
      const fits = (!types || types.includes(row.type)) && (!hasWhere || hasValues(properties, where));
      const [key, depth] = [keyOfEntity(row.name, row.speaker_id), reached.get(row.id)?.depth ?? 0];
      const match = matches.get(key) ?? { key, depth, ids: [], fits };
      match.ids.push(row.id);
      match.depth = Math.min(match.depth, depth);
      match.fits ||= fits;
      matches.set(key, match);
    }
    await storage.breathe();
  }
  return [...matches.values()].filter(({ fits }) => fits).sort(nearestFirst);
}

interface Found {
  layers: Layers;
  /** Those of them that hold anything. */
  layerIds: string[];
  starts: InLayer<Entity>[];
  reached: Map<string, Reached>;
  matches: (Match & { ids: string[] })[];
}

async function search(storage: Storage, { memory, audience, query, speaker }: QueryRequest): Promise<Found | null> {
  const layers = layersOf(memory.agentId, audience.graph.reads);
  const stored = await storage.db
    .selectFrom('_am_layers')
    .select('id')
    .where(inLayers([...layers.keys()], 'id'))
    .execute();
  const layerIds = stored.map(({ id }) => id);
  if (layerIds.length === 0) return null;
  const starts = query.entity === undefined ? [] : await startsOf(storage, layerIds, query.entity, speaker);
  const reached = await (query.entity === undefined
    ? everywhere(storage, layerIds, query)
    : walk(
        storage,
        layerIds,
        starts.map(({ id }) => id),
        query,
      ));
  return { layers, layerIds, starts, reached, matches: await matchesAmong(storage, reached, query) };
}

/** The relationships that lead to these entities, back to the start. */
async function waysTo(storage: Storage, ids: string[], reached: Map<string, Reached>): Promise<Link[]> {
  const [links, seen] = [new Map<string, Link>(), new Set<string>()];
  for (let wanted = ids; wanted.length > 0;) {
    const vias = wanted.flatMap((id) => {
      seen.add(id);
      const { depth = 0, via = [] } = reached.get(id) ?? {};
      return via.toSorted().slice(0, depth > 1 ? WAYS_PER_ENTITY : undefined);
    });
    const found = await readLinks(
      storage,
      vias.filter((id) => !links.has(id)),
    );
    for (const link of found) links.set(link.id, link);
    const depthOf = (id: string): number => reached.get(id)?.depth ?? 0;
    const nearer = found.flatMap(({ sourceId: a, targetId: b }) =>
      depthOf(a) === depthOf(b) ? [] : depthOf(a) < depthOf(b) ? a : b,
    );
    wanted = distinct(nearer).filter((id) => !seen.has(id));
  }
  return [...links.values()];
}

async function linksFrom(storage: Storage, ids: string[], { at }: GraphQuery): Promise<Link[]> {
  const own = storage.db
    .selectFrom('_am_relationships')
    .select('id')
    .where(oneOf(storage, 'source_id', ids))
    .where(holding(at));
  const rows = await own
    .orderBy('stated_at', 'desc')
    .orderBy('id')
    .limit(ids.length * LINKS_PER_ENTITY)
    .execute();
  return readLinks(
    storage,
    rows.map(({ id }) => id),
  );
}

export async function findMatches(storage: Storage, request: QueryRequest): Promise<Match[]> {
  return ((await search(storage, request))?.matches ?? []).map(({ key, depth }) => ({ key, depth }));
}

/** `keys` are those of `entities`. */
export async function answerQuery(storage: Storage, request: QueryRequest): Promise<GraphAnswer & { keys: string[] }> {
  const { query, speaker, keys, forModel } = request;
  const found = await search(storage, request);
  if (!found) return { total: 0, entities: [], relationships: [], notes: [], subjects: [], keys: [] };
  const { layers, layerIds, starts, reached, matches } = found;
  const page = keys
    ? matches.filter(({ key }) => keys.includes(key))
    : matches.slice(query.offset, query.offset + query.limit);
  const ids = page.flatMap((match) => match.ids);
  const entities = await readEntities(storage, ids);
  const isWalk = (query.entity ?? query.relation) !== undefined;
  const links = await (isWalk ? waysTo(storage, ids, reached) : linksFrom(storage, ids, query));
  const isFiltered = isWalk || query.type !== undefined || Object.keys(query.where).length > 0;
  const terms =
    query.entity === undefined
      ? entities.flatMap(noteTermsOf)
      : [nameTerm(query.entity), ...starts.flatMap(noteTermsOf)];
  const notesPage = query.entity === undefined && isFiltered ? { ...query, offset: 0 } : query;
  const notes = await queryNotes(storage, layerIds, isFiltered ? terms : null, notesPage);

  const naming = new Naming(layers, speaker);
  const nameOf = (end: Link['source']): string => (forModel ? naming.name(end) : end.name);
  const order = [...layers.keys()];
  const listed = (all: InLayer<Entity>[]): Map<string, ListedEntity> => {
    const ownFirst = all.toSorted((a, b) => order.indexOf(a.layer) - order.indexOf(b.layer));
    const twins = [...groupBy(ownFirst, ({ name, speakerId }) => keyOfEntity(name, speakerId))];
    return new Map(
      twins.map(([key, own]) => [
        key,
        joinEntities(own.map((entity) => ({ ...listedEntity(entity), name: nameOf(entity) }))),
      ]),
    );
  };
  const byKey = listed(entities);
  const shown = page.map(({ key }) => key).filter((key) => byKey.has(key));
  return {
    total: matches.length,
    keys: shown,
    entities: shown.flatMap((key) => byKey.get(key) ?? []),
    relationships: links.map((link) => listedRelationship(link, nameOf(link.source), nameOf(link.target))),
    notes: notes.map((note) => {
      const teller = forModel && naming.teller(note);
      return { ...listedNote(note), ...(teller && { text: `${note.text} ("the user" is ${teller})` }) };
    }),
    subjects: [...listed(starts).values()],
  };
}
