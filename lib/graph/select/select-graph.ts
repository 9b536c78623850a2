import { distinct, topKeys } from '../../common/collections';
import { AGENT_WIDE } from '../../memory/audience';
import type { Storage } from '../../storage/storage';
import { type Entity, layerIdOf, typeOf } from '../model/records';
import type { GraphRef } from '../model/types';
import { findSeeds, type Question, readEntities, type Seed } from './find-seeds';
import { entityLine, isDescribed, LineBudget, linkLine } from './graph-lines';
import { rankLinks } from './rank-relationships';
import { formerIds, type Link, recentEntities, recentLinks } from './read-relationships';

const PAGE = 40;
/** Even a name that only a link shows takes this much, so a graph with more entities cannot fit. */
const LEAST_CHARS_PER_ENTITY = 4;
/** The properties of an entity at the far end of a link come a little after that link. */
const FAR_END_WEIGHT = 0.6;
const DESCRIBED_LINKS = 20;

export interface Selection {
  layerIds: string[];
  seeds: Seed[];
  links: Map<Link, number>;
}

export type NameOf = (id: string, name: string) => string;

/** What bears on the question, in the caller's own layer and the agent-wide one. */
export async function selectGraph(
  storage: Storage,
  graph: GraphRef,
  question: Question & { budget: number },
): Promise<Selection> {
  const layerIds = distinct([layerIdOf(graph), layerIdOf({ ...graph, layer: AGENT_WIDE })]);
  const seeds = await findSeeds(storage, layerIds, question);
  return { layerIds, seeds, links: await rankLinks(storage, layerIds, seeds, question) };
}

/** A bare name adds nothing to a line that has it, and misleads when all that was said of it has ended. */
async function worthALine(storage: Storage, entities: Entity[], links: Iterable<Link>): Promise<Entity[]> {
  const linked = new Set([...links].flatMap(({ sourceId, targetId }) => [sourceId, targetId]));
  const loose = entities.filter((entity) => !isDescribed(entity) && !linked.has(entity.id));
  const former = await formerIds(
    storage,
    loose.map(({ id }) => id),
  );
  return entities.filter(
    (entity) => isDescribed(entity) || (linked.has(entity.id) ? typeOf(entity) !== 'thing' : !former.has(entity.id)),
  );
}

async function addRelevant(
  storage: Storage,
  lines: LineBudget,
  { seeds, links }: Selection,
  nameOf: NameOf,
): Promise<void> {
  const entityScores = new Map<string, number>();
  for (const link of topKeys(links, DESCRIBED_LINKS).reverse()) {
    for (const id of [link.sourceId, link.targetId]) entityScores.set(id, (links.get(link) ?? 0) * FAR_END_WEIGHT);
  }
  for (const { entity } of seeds) entityScores.delete(entity.id);
  const scores = new Map<Link | Entity, number>(links);
  for (const entity of (await readEntities(storage, [...entityScores.keys()])).filter(isDescribed)) {
    scores.set(entity, entityScores.get(entity.id) ?? 0);
  }
  const weights = new Map(seeds.map(({ entity, weight }) => [entity, weight]));
  for (const entity of await worthALine(storage, [...weights.keys()], links.keys())) {
    scores.set(entity, (weights.get(entity) ?? 0) * (isDescribed(entity) ? 5 : 1));
  }
  for (const item of topKeys(scores, scores.size)) {
    if ('name' in item) lines.offer('entity', entityLine(item, nameOf(item.id, item.name)));
    else lines.offer('link', linkLine(item, nameOf));
  }
}

/** Stops once the budget is full, so a graph that fits goes in whole and a large one costs a page. */
async function addRecent(storage: Storage, lines: LineBudget, layerIds: string[], nameOf: NameOf): Promise<void> {
  const offer = (entity: Entity): boolean => lines.offer('entity', entityLine(entity, nameOf(entity.id, entity.name)));
  const seen: { links: Link[]; entities: Entity[] } = { links: [], entities: [] };
  for (const layer of layerIds) {
    for (let offset = 0, more = true; more && !lines.overflowed; offset += PAGE) {
      const links = await recentLinks(storage, layer, PAGE, offset);
      for (const link of links) lines.offer('link', linkLine(link, nameOf));
      if (lines.overflowed) return;
      const entities = await recentEntities(storage, layer, PAGE, offset);
      entities.filter(isDescribed).forEach(offer);
      seen.links.push(...links);
      seen.entities.push(...entities);
      more = links.length === PAGE || (entities.length === PAGE && offset * LEAST_CHARS_PER_ENTITY < lines.room);
    }
  }
  // Bare names say least, so they get only the room that a whole graph leaves.
  if (!lines.overflowed) (await worthALine(storage, seen.entities, seen.links)).forEach(offer);
}

/** The selection as lines of at most `room` characters together; with `fill`, the most recent take what is left. */
export async function linesOf(
  storage: Storage,
  selection: Selection,
  { room, fill, nameOf }: { room: number; fill: boolean; nameOf: NameOf },
): Promise<{ entities: string[]; links: string[] }> {
  const lines = new LineBudget(room);
  await addRelevant(storage, lines, selection, nameOf);
  if (fill) await addRecent(storage, lines, selection.layerIds, nameOf);
  return lines.finish();
}
