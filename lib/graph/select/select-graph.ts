import { topKeys } from '../../common/collections';
import type { Storage } from '../../storage/storage';
import { type Entity, type Note, typeOf } from '../model/records';
import { type InLayer, type Link, readEntities } from '../store/read-records';
import { findNotes } from './find-notes';
import { findSeeds, type Question, type Seed } from './find-seeds';
import { isDescribed, type LineWriter } from './graph-lines';
import type { LineBudget } from './line-budget';
import type { Layers } from './naming';
import { type RankedLinks, rankLinks } from './rank-relationships';
import { formerIds } from './read-relationships';
import { Topic } from './topic';

/** The properties of an entity at the far end of a relationship come a little after that. */
const FAR_END_WEIGHT = 0.6;
const DESCRIBED_SEED_WEIGHT = 5;
const DESCRIBED_LINKS = 20;
/** Notes are long, so past this part of the room they wait for the relationships. */
const NOTES_SHARE = 0.5;

export interface Selection extends RankedLinks {
  layers: Layers;
  topic: Topic;
  seeds: Seed[];
  notes: Map<InLayer<Note>, number>;
  withoutHistory: boolean;
}

/** What bears on the question in these layers. */
export async function selectGraph(
  storage: Storage,
  layers: Layers,
  question: Question & { budget: number; withoutHistory?: boolean },
  betweenSteps: () => Promise<void> = async () => {},
): Promise<Selection> {
  const { budget, withoutHistory = false } = question;
  const [layerIds, topic] = [[...layers.keys()], new Topic(question.query)];
  const seeds = await findSeeds(storage, layerIds, question);
  await betweenSteps();
  const ranked = await rankLinks(storage, layerIds, seeds, { topic, budget, withoutHistory }, betweenSteps);
  await betweenSteps();
  return {
    layers,
    topic,
    seeds,
    ...ranked,
    notes: await findNotes(storage, layerIds, question, seeds),
    withoutHistory,
  };
}

/** A bare name adds nothing to a line that has it, and misleads when all that was said of it has ended. */
export async function worthALine<Found extends Entity>(
  storage: Storage,
  entities: Found[],
  links: Iterable<Link>,
): Promise<Found[]> {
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

async function scoreEntities(
  storage: Storage,
  { seeds, links, askedEntities }: Selection,
): Promise<Map<InLayer<Entity>, number>> {
  const farEnds = new Map<string, number>();
  for (const link of topKeys(links, DESCRIBED_LINKS).reverse()) {
    for (const id of [link.sourceId, link.targetId]) farEnds.set(id, (links.get(link) ?? 0) * FAR_END_WEIGHT);
  }
  for (const [id, score] of askedEntities) farEnds.set(id, score);
  for (const { entity } of seeds) farEnds.delete(entity.id);
  const scores = new Map<InLayer<Entity>, number>();
  for (const entity of await readEntities(storage, [...farEnds.keys()])) {
    const isTelling = isDescribed(entity) || (askedEntities.has(entity.id) && typeOf(entity) !== 'thing');
    if (isTelling) scores.set(entity, farEnds.get(entity.id) ?? 0);
  }
  const weights = new Map(seeds.map(({ entity, weight }) => [entity, weight]));
  for (const entity of await worthALine(storage, [...weights.keys()], links.keys())) {
    const score = (weights.get(entity) ?? 0) * (isDescribed(entity) ? DESCRIBED_SEED_WEIGHT : 1);
    scores.set(entity, Math.max(score, askedEntities.get(entity.id) ?? 0));
  }
  return scores;
}

/** Offers the selection, the best first. */
export async function addRelevant(
  storage: Storage,
  lines: LineBudget,
  selection: Selection,
  writer: LineWriter,
): Promise<void> {
  const { seeds, links, notes, withoutHistory } = selection;
  const scores = new Map<Link | InLayer<Entity> | InLayer<Note>, number>([
    ...links,
    ...(await scoreEntities(storage, selection)),
  ]);
  let room = lines.room * NOTES_SHARE;
  for (const [note, score] of notes) {
    scores.set(note, room > 0 ? score : 0);
    room -= writer.note(note).brief.length;
  }
  for (const item of topKeys(scores, scores.size)) {
    if ('name' in item) lines.offer(writer.entity(item, !withoutHistory));
    else lines.offer('kind' in item ? writer.note(item) : writer.link(item));
  }
  // All that is known of what was named says more than the latest of the rest.
  const named = new Set(seeds.filter(({ isNamed }) => isNamed).map(({ entity }) => entity.id));
  lines.complete(({ id }) => named.has(id));
}
