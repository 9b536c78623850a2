import { distinct, topKeys } from '../../common/collections';
import type { Storage } from '../../storage/storage';
import { now, statusAt } from '../model/validity';
import { type Link, readLinks } from '../store/read-records';
import type { Seed } from './find-seeds';
import {
  type Bundle,
  bundlesOf,
  idsAround,
  idsBetween,
  idsInBundle,
  namesakesIn,
  neighboursWith,
} from './read-relationships';
import type { Topic } from './topic';

const FIRST_HOP = { newest: 12, bundles: 4, charsPerLink: 30 };
const SECOND_HOP = { entities: 6, newest: 4, weight: 0.2 };
const BOOST = { askedType: 6, askedNeighbour: 3, joinsSeeds: 3, incoming: 0.7 };
/** Each further link of an entity counts a little less, so that one hub does not crowd out the other entities. */
const CROWDING = 0.01;
const STRONG_SEED = 0.5;

/** What has ended counts this much of what holds, when the message is about the past, bears on it, or only might. */
const HISTORY = { asked: 0.9, bearing: 0.4, possible: 0.15, perEntity: 30 };
const ASKED_NEIGHBOURS = { seeds: 4, words: 6, leastLetters: 3 };

interface Ranking {
  topic: Topic;
  budget: number;
  withoutHistory: boolean;
}

export interface RankedLinks {
  links: Map<Link, number>;
  /** Neighbours of the kind that the message asks for, as the pumps in "Which pumps are in Hall B?". */
  askedEntities: Map<string, number>;
}

/** How much a relationship counts for its time. Zero for history that has nothing to do with the message. */
export function weightInTime(
  link: Link,
  { topic, withoutHistory }: Omit<Ranking, 'budget'>,
  named: ReadonlySet<string>,
  time: string,
): number {
  if (statusAt(link, time) !== 'ended') return 1;
  if (withoutHistory) return 0;
  if (topic.isAboutPast) return HISTORY.asked;
  if (topic.relevance(link.type) > 0 || named.has(link.sourceId) || named.has(link.targetId)) return HISTORY.bearing;
  return topic.isUnclear ? HISTORY.possible : 0;
}

/** `weights` are those of entities. `factorOf` says how much more or less a link counts for what it says. */
export function scoreLinks(
  links: Link[],
  weights: Map<string, number>,
  factorOf: (link: Link, joins: number) => number,
): Map<Link, number> {
  const seen = new Map<string, number>();
  const scored = links.map((link) => {
    const [from, to] = [weights.get(link.sourceId) ?? 0, weights.get(link.targetId) ?? 0];
    const score = Math.max(from, to * BOOST.incoming) * factorOf(link, Math.min(from, to));
    return { link, score, of: from >= to ? link.sourceId : link.targetId };
  });
  return new Map(
    scored
      .filter(({ score }) => score > 0)
      .sort((a, b) => b.score - a.score)
      .map(({ link, score, of }) => {
        const earlier = seen.get(of) ?? 0;
        seen.set(of, earlier + 1);
        return [link, score / (1 + CROWDING * earlier)];
      }),
  );
}

/** A hub has far more links than fit, so those of the types that were asked about are fetched apart. */
async function askedIds(
  storage: Storage,
  bundles: Bundle[],
  weights: Map<string, number>,
  { topic, budget }: Ranking,
): Promise<string[]> {
  const scores = new Map(
    bundles
      .map((bundle) => {
        const direction = bundle.column === 'source_id' ? 1 : BOOST.incoming;
        return [bundle, topic.relevance(bundle.type) * direction * (weights.get(bundle.entityId) ?? 0)] as const;
      })
      .filter(([, score]) => score > 0),
  );
  const ids: string[] = [];
  let room = Math.ceil(budget / FIRST_HOP.charsPerLink);
  for (const bundle of topKeys(scores, FIRST_HOP.bundles)) {
    const found = await idsInBundle(storage, bundle, Math.max(Math.ceil(room / 2), FIRST_HOP.newest));
    ids.push(...found);
    room -= found.length;
  }
  return ids;
}

/** The words that name neither an entity nor a type of relationship may describe a neighbour. By link, from 0 to 1. */
async function askedNeighbours(
  storage: Storage,
  strong: Seed[],
  bundles: Bundle[],
  { topic, budget }: Ranking,
): Promise<Map<string, { entityId: string; share: number }>> {
  const words = topic
    .termsBeyond([...strong.map(({ entity }) => entity.name), ...bundles.map(({ type }) => type)])
    // The stem of "battery" is "batteri".
    .map((term) => term.replace(/i$/, ''))
    .filter((word) => word.length >= ASKED_NEIGHBOURS.leastLetters)
    .slice(-ASKED_NEIGHBOURS.words);
  if (words.length === 0 || bundles.length === 0) return new Map();
  const ids = strong.slice(0, ASKED_NEIGHBOURS.seeds).map(({ entity }) => entity.id);
  const found = await neighboursWith(storage, ids, words, Math.ceil(budget / FIRST_HOP.charsPerLink));
  return new Map(
    found.map(({ linkId, entityId, words: has }) => [linkId, { entityId, share: has / (found[0]?.words ?? has) }]),
  );
}

/** The far ends of the best links, and their namesakes in the agent-wide layer. */
async function secondHopWeights(
  storage: Storage,
  layerIds: string[],
  firstHop: Map<Link, number>,
  seedWeights: Map<string, number>,
): Promise<Map<string, number>> {
  const ends = topKeys(firstHop, firstHop.size)
    .flatMap((link) => {
      const weight = Math.min(firstHop.get(link) ?? 0, 2) * SECOND_HOP.weight;
      return [
        { id: link.targetId, name: link.target.name, weight },
        { id: link.sourceId, name: link.source.name, weight },
      ];
    })
    .filter(({ id }) => !seedWeights.has(id))
    .slice(0, SECOND_HOP.entities)
    .reverse();
  const weights = new Map(ends.map(({ id, weight }) => [id, weight]));
  const agentWide = layerIds.slice(1).at(-1);
  if (!agentWide || ends.length === 0) return weights;
  const namesakes = await namesakesIn(storage, agentWide, distinct(ends.map(({ name }) => name)));
  for (const { id, name, weight } of ends) weights.set(namesakes.get(name) ?? id, weight);
  return weights;
}

/** The relationships within two hops of the seeds, each with its bearing on the question. */
export async function rankLinks(
  storage: Storage,
  layerIds: string[],
  seeds: Seed[],
  ranking: Ranking,
  betweenSteps: () => Promise<void>,
): Promise<RankedLinks> {
  if (seeds.length === 0) return { links: new Map(), askedEntities: new Map() };
  const { topic, budget } = ranking;
  const weights = new Map(seeds.map(({ entity, weight }) => [entity.id, weight]));
  const strong = seeds.filter(({ weight }) => weight >= STRONG_SEED);
  const strongIds = strong.map(({ entity }) => entity.id);
  const bundles = strong.length > 0 ? await bundlesOf(storage, strongIds) : [];
  const neighbours = await askedNeighbours(storage, strong, bundles, ranking);
  const open = Math.max(FIRST_HOP.newest / 2, Math.ceil(budget / FIRST_HOP.charsPerLink / seeds.length / 2));
  const ids = new Set([
    ...(strong.length > 1 ? await idsBetween(storage, strongIds) : []),
    ...(await askedIds(storage, bundles, weights, ranking)),
    ...neighbours.keys(),
    ...(await idsAround(storage, [...weights.keys()], { open, closed: Math.max(open, HISTORY.perEntity) })),
  ]);
  await betweenSteps();
  const [named, time] = [new Set(seeds.filter(({ isNamed }) => isNamed).map(({ entity }) => entity.id)), now()];
  function factorOf(link: Link, joins: number): number {
    const asked =
      BOOST.askedType * topic.relevance(link.type) + BOOST.askedNeighbour * (neighbours.get(link.id)?.share ?? 0);
    return (1 + asked + BOOST.joinsSeeds * joins) * weightInTime(link, ranking, named, time);
  }
  const firstHop = scoreLinks(await readLinks(storage, [...ids]), weights, factorOf);
  const askedEntities = new Map<string, number>();
  for (const [{ id }, score] of firstHop) {
    const entityId = neighbours.get(id)?.entityId;
    if (entityId && !askedEntities.has(entityId)) askedEntities.set(entityId, score);
  }

  await betweenSteps();
  const next = await secondHopWeights(storage, layerIds, firstHop, weights);
  if (next.size === 0) return { links: firstHop, askedEntities };
  const around = await idsAround(storage, [...next.keys()], { open: SECOND_HOP.newest, closed: SECOND_HOP.newest });
  const further = await readLinks(
    storage,
    around.filter((id) => !ids.has(id)),
  );
  return { links: new Map([...firstHop, ...scoreLinks(further, next, factorOf)]), askedEntities };
}
