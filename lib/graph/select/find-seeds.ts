import { sql } from 'kysely';
import { distinct, topKeys } from '../../common/collections';
import { gistOf } from '../../common/text';
import { isStopWord, keyTermsOf, wordsOf } from '../../common/words';
import { oneOf } from '../../storage/one-of';
import type { Storage } from '../../storage/storage';
import { LEAD_WORDS, leadTerm, LONG_LEAD_WORDS, namesOf, speakerTerm } from '../store/entity-terms';
import type { Entity } from '../model/records';
import { toEntity } from '../store/rows';
import type { Speaker } from '../model/types';

const WEIGHT = { named: 1, speaker: 0.8, partOfName: 0.6, withinLongerName: 0.35, namedEarlier: 0.35, commonWord: 0.3 };
const MAX_SEEDS = 10;
const RECENT_WORDS = 150;
/** A word in the names of more entities than this points to none of them. */
const MAX_ENTITIES_PER_WORD = 4;
const MAX_ENTITIES_PER_LEAD = 200;

export interface Question {
  query: string;
  recentText: string;
  speaker: Speaker;
}

export interface Seed {
  entity: Entity;
  weight: number;
}

function leadsIn(words: string[], longest = LEAD_WORDS): string[] {
  const leads: string[] = [];
  for (let start = 0; start < words.length; start++) {
    for (let size = 1; size <= longest; size++) leads.push(leadTerm(words.slice(start, start + size), size));
  }
  return leads;
}

async function entityIdsFor(storage: Storage, layer: string, leads: string[], words: string[]): Promise<string[]> {
  const { rows } = await sql<{ ids: string | null }>`
    select string_agg(entity_id, ' ') as ids from (
      select entity_id from _am_entity_terms where layer = ${layer} and ${oneOf(storage, 'term', leads)}
      limit ${MAX_ENTITIES_PER_LEAD}) as led
    union all
    select (select case when count(*) <= ${MAX_ENTITIES_PER_WORD} then string_agg(entity_id, ' ') end from (
      select entity_id from _am_entity_terms where layer = ${layer} and term = list.value
      limit ${MAX_ENTITIES_PER_WORD + 1}) as few)
    from ${storage.list(words)}`.execute(storage.db);
  return rows.flatMap(({ ids }) => ids?.split(' ') ?? []);
}

export async function readEntities(storage: Storage, ids: string[]): Promise<Entity[]> {
  if (ids.length === 0) return [];
  const { rows } = await sql<Parameters<typeof toEntity>[0]>`
    select id, name, speaker_id, stated_at, state from _am_entities where ${oneOf(storage, 'id', ids)}
    order by id`.execute(storage.db);
  return rows.map(toEntity);
}

function phraseOf(words: string[]): string {
  return ` ${words.join(' ')} `;
}

/** The entities that the question is about, weightiest first. */
export async function findSeeds(storage: Storage, layerIds: string[], question: Question): Promise<Seed[]> {
  const { userId, name: speakerName } = question.speaker;
  const query = gistOf(question.query);
  const [words, recentWords] = [wordsOf(query), wordsOf(question.recentText).slice(-RECENT_WORDS)];
  const speakerWords = wordsOf(speakerName ?? 'user');
  const speakerLead = userId === null ? leadTerm(speakerWords) : speakerTerm(userId);
  const leads = distinct([speakerLead, ...leadsIn(words), ...leadsIn(recentWords)]);
  const terms = keyTermsOf(query);
  const ids: string[] = [];
  for (const layer of layerIds) {
    const found = await entityIdsFor(storage, layer, leads, terms);
    // The limit may have cut off the very entity that is named, so then each telling phrase is looked up alone.
    const phrases = found.length >= MAX_ENTITIES_PER_LEAD && distinct([...leads, ...leadsIn(words, LONG_LEAD_WORDS)]);
    ids.push(...found, ...(phrases ? await entityIdsFor(storage, layer, [speakerLead], phrases) : []));
  }

  const [said, saidEarlier, termSet] = [phraseOf(words), phraseOf(recentWords), new Set(terms)];
  const candidates = (await readEntities(storage, distinct(ids))).map((entity) => ({
    entity,
    names: namesOf(entity).map((name) => ({ name, words: wordsOf(name) })),
  }));
  const mentioned = candidates
    .flatMap(({ names }) => names.map((name) => phraseOf(name.words)))
    .filter((phrase) => said.includes(phrase));

  function weightOf({ name, words: own }: { name: string; words: string[] }): number {
    const phrase = phraseOf(own);
    if (userId === null && phrase === phraseOf(speakerWords)) return WEIGHT.speaker;
    if (own.every(isStopWord)) return said.includes(phrase) && query.includes(name) ? WEIGHT.commonWord : 0;
    if (said.includes(phrase)) {
      const longer = mentioned.filter((other) => other !== phrase && other.includes(phrase));
      const standsAlone = longer.reduce((rest, other) => rest.replace(other, ' '), said).includes(phrase);
      return standsAlone ? WEIGHT.named : WEIGHT.withinLongerName;
    }
    const ownTerms = keyTermsOf(name);
    const share = ownTerms.filter((term) => termSet.has(term)).length / ownTerms.length;
    return Math.max(WEIGHT.partOfName * share, saidEarlier.includes(phrase) ? WEIGHT.namedEarlier : 0);
  }

  const weights = new Map<Entity, number>();
  for (const { entity, names } of candidates) {
    const weight = Math.max(
      userId !== null && entity.speakerId === userId ? WEIGHT.speaker : 0,
      ...names.map(weightOf),
    );
    if (weight > 0) weights.set(entity, weight);
  }
  return topKeys(weights, MAX_SEEDS).map((entity) => ({ entity, weight: weights.get(entity) ?? 0 }));
}
