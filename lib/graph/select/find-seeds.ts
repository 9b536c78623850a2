import { sql } from 'kysely';
import { distinct, topKeys } from '../../common/collections';
import { gistOf } from '../../common/text';
import { isStopWord } from '../../common/words';
import { fuse } from '../../memory/vectors/fuse';
import { closestEntities } from '../../memory/vectors/graph-vectors';
import type { Meaning } from '../../memory/vectors/meaning';
import type { Engine } from '../../storage/engine';
import { prepared } from '../../storage/prepared';
import type { Storage } from '../../storage/storage';
import type { Entity } from '../model/records';
import type { Speaker } from '../model/types';
import {
  LEAD_WORDS,
  leadTerm,
  LONG_LEAD_WORDS,
  nameWordsOf,
  speakerTerm,
  spokenNamesOf,
  wordTermsOf,
} from '../store/entity-terms';
import { type InLayer, readEntities } from '../store/read-records';
import { filedUnder, type TermSearch, termSearch, TERMS_PER_STEP, termsToTry } from '../store/term-lookup';
import { isSpeaker } from './naming';

const WEIGHT = { named: 1, speaker: 0.8, partOfName: 0.6, withinLongerName: 0.35, namedEarlier: 0.35, commonWord: 0.3 };
const MAX_SEEDS = 10;
const CLOSEST_SEEDS = 5;
const RECENT_WORDS = 150;
/** A word in the names of more entities than this points to none of them. */
const MAX_ENTITIES_PER_WORD = 4;
const MAX_ENTITIES_PER_LEAD = 200;

export interface Question {
  query: string;
  recentText: string;
  speaker: Speaker;
  meaning?: Meaning;
}

export interface Seed {
  entity: InLayer<Entity>;
  weight: number;
  /** The message has its whole name. */
  isNamed: boolean;
}

function leadsIn(words: string[], longest = LEAD_WORDS): string[] {
  const leads: string[] = [];
  for (let start = 0; start < words.length; start++) {
    for (let size = 1; size <= longest; size++) leads.push(leadTerm(words.slice(start, start + size), size));
  }
  return leads;
}

const selectLed = prepared(
  (_db, search: TermSearch, engine: Engine) => sql<{ ids: string | null }>`
    with tried as materialized (${termsToTry(engine, '_am_entity_terms', search)})
    select (select string_agg(entity_id, ' ') from (
      select entity_id from _am_entity_terms where layer = list.value and term in (select term from tried)
      limit ${MAX_ENTITIES_PER_LEAD}) as led) as ids
    from ${engine.list(search.layerIds)}`,
);

/** Those that begin with one of the phrases. `isCut` says that a layer had more of them than were read. */
async function idsLedBy(
  storage: Storage,
  layerIds: string[],
  leads: string[],
): Promise<{ ids: string[]; isCut: boolean }> {
  if (leads.length > TERMS_PER_STEP) await storage.breathe();
  const { rows } = await selectLed(storage.db, termSearch(layerIds, leads), storage);
  const byLayer = rows.map(({ ids }) => ids?.split(' ') ?? []);
  return { ids: byLayer.flat(), isCut: byLayer.some((ids) => ids.length >= MAX_ENTITIES_PER_LEAD) };
}

/** Those that one of the terms points to, among a few at most. */
async function idsToldBy(storage: Storage, layerIds: string[], terms: string[]): Promise<string[]> {
  const filed = await filedUnder(storage, '_am_entity_terms', layerIds, terms, MAX_ENTITIES_PER_WORD + 1);
  return filed.flatMap(({ ids }) => (ids.length <= MAX_ENTITIES_PER_WORD ? ids : []));
}

function phraseOf(words: string[]): string {
  return ` ${words.join(' ')} `;
}

/** The entities that the question is about, weightiest first. */
export async function findSeeds(storage: Storage, layerIds: string[], question: Question): Promise<Seed[]> {
  const { userId, name: speakerName } = question.speaker;
  const query = gistOf(question.query);
  const [words, recentWords] = [nameWordsOf(query), nameWordsOf(question.recentText).slice(-RECENT_WORDS)];
  const speakerWords = nameWordsOf(speakerName ?? 'user');
  const speakerLead = userId === null ? leadTerm(speakerWords) : speakerTerm(userId);
  const leads = distinct([speakerLead, ...leadsIn(words), ...leadsIn(recentWords)]);
  const terms = wordTermsOf(query);
  const led = await idsLedBy(storage, layerIds, leads);
  // The limit may have cut off the very entity that is named, so then each telling phrase is looked up alone.
  const phrases = led.isCut ? [...leads, ...leadsIn(words, LONG_LEAD_WORDS)] : [];
  const closest = await closestEntities(storage, layerIds, question.meaning, CLOSEST_SEEDS);
  const ids = [
    ...led.ids,
    ...(await idsToldBy(storage, layerIds, distinct([...terms, ...phrases]))),
    ...closest.keys(),
  ];

  const [said, saidEarlier, termSet] = [phraseOf(words), phraseOf(recentWords), new Set(terms)];
  const candidates = (await readEntities(storage, distinct(ids))).map((entity) => ({
    entity,
    names: spokenNamesOf(entity),
  }));
  // Each layer may have the same name, which is weighed once.
  const wordsByName = distinct(candidates.flatMap(({ names }) => names)).map(
    (name) => [name, nameWordsOf(name)] as const,
  );
  const mentioned = wordsByName.map(([, own]) => phraseOf(own)).filter((phrase) => said.includes(phrase));

  function weightOf(name: string, own: string[]): number {
    const phrase = phraseOf(own);
    if (userId === null && phrase === phraseOf(speakerWords)) return WEIGHT.speaker;
    if (own.every(isStopWord)) return said.includes(phrase) && query.includes(name) ? WEIGHT.commonWord : 0;
    if (said.includes(phrase)) {
      const longer = mentioned.filter((other) => other !== phrase && other.includes(phrase));
      const standsAlone = longer.reduce((rest, other) => rest.replace(other, ' '), said).includes(phrase);
      return standsAlone ? WEIGHT.named : WEIGHT.withinLongerName;
    }
    const ownTerms = wordTermsOf(name);
    const share = ownTerms.filter((term) => termSet.has(term)).length / ownTerms.length;
    return Math.max(WEIGHT.partOfName * share, saidEarlier.includes(phrase) ? WEIGHT.namedEarlier : 0);
  }

  const nameWeights = new Map(wordsByName.map(([name, own]) => [name, weightOf(name, own)]));
  const byWords = new Map<InLayer<Entity>, number>();
  const closeness = new Map<InLayer<Entity>, number>();
  for (const { entity, names } of candidates) {
    const weight = Math.max(
      userId !== null && entity.speakerId === userId ? WEIGHT.speaker : 0,
      ...names.map((name) => nameWeights.get(name) ?? 0),
    );
    if (weight > 0) byWords.set(entity, weight);
    if (closest.has(entity.id)) closeness.set(entity, closest.get(entity.id) ?? 0);
  }
  const weights = fuse(byWords, closeness);
  // The speaker has an entity in each of their groups, and those must not take the places of what is named.
  let others = 0;
  return topKeys(weights, weights.size)
    .filter((entity) => isSpeaker(entity, question.speaker) || ++others <= MAX_SEEDS)
    .map((entity) => ({ entity, weight: weights.get(entity) ?? 0, isNamed: byWords.get(entity) === WEIGHT.named }));
}
