import { LRUCache } from 'lru-cache';
import { distinct, topKeys } from '../../common/collections';
import { gistOf } from '../../common/text';
import { keyTermsOf } from '../../common/words';
import type { Storage } from '../../storage/storage';
import type { Seed } from './find-seeds';
import { bundlesOf, idsAround, idsBetween, idsInBundle, type Link, namesakesIn, readLinks } from './read-relationships';

const FIRST_HOP = { newest: 12, bundles: 4, charsPerLink: 30 };
const SECOND_HOP = { entities: 6, newest: 4, weight: 0.2 };
const BOOST = { askedType: 6, joinsSeeds: 3, incoming: 0.7 };
/** Each further link of an entity counts a little less, so that one hub does not crowd out the other entities. */
const CROWDING = 0.01;
const STRONG_SEED = 0.5;

const termsOfType = new LRUCache<string, string[]>({ max: 2_000, memoMethod: (type) => keyTermsOf(type) });

/** From 0 to 1: how much of the type's name the question uses. */
function relevanceTo(query: string): (type: string) => number {
  const asked = new Set(keyTermsOf(gistOf(query)));
  return (type) => {
    const terms = termsOfType.memo(type);
    const used = terms.filter((term) => asked.has(term)).length;
    return used === 0 ? 0 : (used / terms.length) ** 2 * (1 - 0.5 ** (used + 1));
  };
}

function scoreLinks(
  links: Link[],
  weights: Map<string, number>,
  relevance: (type: string) => number,
): Map<Link, number> {
  const seen = new Map<string, number>();
  const scored = links.map((link) => {
    const [from, to] = [weights.get(link.sourceId) ?? 0, weights.get(link.targetId) ?? 0];
    const boost = 1 + BOOST.askedType * relevance(link.type) + BOOST.joinsSeeds * Math.min(from, to);
    return { link, score: Math.max(from, to * BOOST.incoming) * boost, of: from >= to ? link.sourceId : link.targetId };
  });
  return new Map(
    scored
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
  weights: Map<string, number>,
  relevance: (type: string) => number,
  budget: number,
): Promise<string[]> {
  const strong = [...weights].filter(([, weight]) => weight >= STRONG_SEED).map(([id]) => id);
  if (strong.length === 0) return [];
  const scores = new Map(
    (await bundlesOf(storage, strong))
      .map((bundle) => {
        const direction = bundle.column === 'source_id' ? 1 : BOOST.incoming;
        return [bundle, relevance(bundle.type) * direction * (weights.get(bundle.entityId) ?? 0)] as const;
      })
      .filter(([, score]) => score > 0),
  );
  const ids = strong.length > 1 ? await idsBetween(storage, strong) : [];
  let room = Math.ceil(budget / FIRST_HOP.charsPerLink);
  for (const bundle of topKeys(scores, FIRST_HOP.bundles)) {
    const found = await idsInBundle(storage, bundle, Math.max(Math.ceil(room / 2), FIRST_HOP.newest));
    ids.push(...found);
    room -= found.length;
  }
  return ids;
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
        { id: link.targetId, name: link.target, weight },
        { id: link.sourceId, name: link.source, weight },
      ];
    })
    .filter(({ id }) => !seedWeights.has(id))
    .slice(0, SECOND_HOP.entities)
    .reverse();
  const weights = new Map(ends.map(({ id, weight }) => [id, weight]));
  const [, agentWide] = layerIds;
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
  { query, budget }: { query: string; budget: number },
): Promise<Map<Link, number>> {
  if (seeds.length === 0) return new Map();
  const relevance = relevanceTo(query);
  const weights = new Map(seeds.map(({ entity, weight }) => [entity.id, weight]));
  const perSeed = Math.max(FIRST_HOP.newest / 2, Math.ceil(budget / FIRST_HOP.charsPerLink / seeds.length / 2));
  const ids = new Set([
    ...(await askedIds(storage, weights, relevance, budget)),
    ...(await idsAround(storage, [...weights.keys()], perSeed)),
  ]);
  const firstHop = scoreLinks(await readLinks(storage, [...ids]), weights, relevance);

  const next = await secondHopWeights(storage, layerIds, firstHop, weights);
  if (next.size === 0) return firstHop;
  const further = (await idsAround(storage, [...next.keys()], SECOND_HOP.newest)).filter((id) => !ids.has(id));
  return new Map([...firstHop, ...scoreLinks(await readLinks(storage, further), next, relevance)]);
}
