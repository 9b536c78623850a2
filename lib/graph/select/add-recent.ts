import { compareText } from '../../common/collections';
import type { Storage } from '../../storage/storage';
import type { Entity } from '../model/records';
import { type InLayer, type Link, readEntities, readLinks, readNotes } from '../store/read-records';
import { isDescribed, type LineWriter } from './graph-lines';
import type { LineBudget } from './line-budget';
import { recentIds } from './read-relationships';
import { worthALine } from './select-graph';

const PAGE = 40;
const SHORT_LINK_CHARS = 30;
/** For those that are in the block already. */
const SPARE_LINKS = 4;
/** Even a name that only a relationship shows takes this much, so a graph with more entities cannot fit. */
const LEAST_CHARS_PER_ENTITY = 4;

/** The caller's own layer, all their groups together, and the agent-wide layer. */
function tiersOf(layerIds: string[]): string[][] {
  return [layerIds.slice(0, 1), layerIds.slice(1, -1), layerIds.slice(1).slice(-1)].filter((tier) => tier.length > 0);
}

/** Reads only about as many as there is room for. */
async function addLinks(storage: Storage, lines: LineBudget, ids: string[], writer: LineWriter): Promise<Link[]> {
  const links: Link[] = [];
  for (let start = 0, end; start < ids.length && !lines.overflowed; start = end) {
    end = start + Math.ceil(lines.free / SHORT_LINK_CHARS) + SPARE_LINKS;
    for (const link of await readLinks(storage, ids.slice(start, end))) {
      lines.offer(writer.link(link));
      links.push(link);
    }
  }
  return links;
}

/** Stops once the budget is full, so a graph that fits goes in whole and a large one costs a page. */
export async function addRecent(
  storage: Storage,
  lines: LineBudget,
  layerIds: string[],
  writer: LineWriter,
): Promise<void> {
  const seen: { links: Link[]; entities: InLayer<Entity>[] } = { links: [], entities: [] };
  for (const tier of tiersOf(layerIds)) {
    for (let offset = 0, more = true; more && !lines.overflowed; offset += PAGE) {
      const page = { limit: PAGE, offset };
      const links = await addLinks(storage, lines, await recentIds(storage, '_am_relationships', tier, page), writer);
      if (lines.overflowed) return;
      const entities = (await readEntities(storage, await recentIds(storage, '_am_entities', tier, page))).sort(
        latestFirst,
      );
      for (const entity of entities.filter(isDescribed)) lines.offer(writer.entity(entity));
      const notes = (await readNotes(storage, await recentIds(storage, '_am_notes', tier, page))).sort(latestFirst);
      for (const note of notes) lines.offer(writer.note(note));
      seen.links.push(...links);
      seen.entities.push(...entities);
      const hasMoreEntities = entities.length === PAGE && offset * LEAST_CHARS_PER_ENTITY < lines.room;
      more = links.length === PAGE || notes.length === PAGE || hasMoreEntities;
    }
  }
  // Bare names say least, so they get only the room that a whole graph leaves.
  if (lines.overflowed) return;
  for (const entity of await worthALine(storage, seen.entities, seen.links)) lines.offer(writer.entity(entity));
}

function latestFirst(a: Pick<Entity, 'id' | 'statedAt'>, b: Pick<Entity, 'id' | 'statedAt'>): number {
  return compareText(b.statedAt, a.statedAt) || compareText(b.id, a.id);
}
