import { distinct } from '../../common/collections';
import { keyTermsOf, wordsOf } from '../../common/words';
import { keyOf } from '../../storage/key-of';
import { bareName, nameKey } from '../model/names';
import type { Entity, Note } from '../model/records';

/** A name is found by its first words, so a message needs only this many lookups for each of its words. */
export const LEAD_WORDS = 3;
/** For when very many names start alike. */
export const LONG_LEAD_WORDS = 8;

/** The capital of the Turkish "ı" is "I", so a word is only found in either case if both are "i". */
function dotted(text: string): string {
  return text.replaceAll('ı', 'i');
}

export function nameWordsOf(text: string): string[] {
  return wordsOf(dotted(text));
}

export function wordTermsOf(text: string): string[] {
  return keyTermsOf(dotted(text));
}

export function nameTerm(name: string): string {
  return `=${keyOf(nameKey(name)).slice(0, 24)}`;
}

/** Leads to all that have this name with a qualifier. */
export function namesakeTerm(name: string): string {
  return `~${nameTerm(name).slice(1)}`;
}

export function speakerTerm(userId: string): string {
  return `@${keyOf(userId).slice(0, 24)}`;
}

export function leadTerm(words: string[], size = LEAD_WORDS): string {
  return `^${words.slice(0, size).join(' ')}`;
}

export function namesOf(entity: Entity): string[] {
  return [entity.name, ...entity.aliases];
}

/** Its names, and the first of them without its qualifier. */
export function spokenNamesOf(entity: Entity): string[] {
  return entity.qualifier ? [...namesOf(entity), bareName(entity.name, entity.qualifier)] : namesOf(entity);
}

export function namesakeTerms({ name, qualifier }: Entity): string[] {
  return qualifier ? [namesakeTerm(bareName(name, qualifier))] : [];
}

/** The terms that lead to exactly this entity within its layer. */
export function identityTerms(entity: Entity): string[] {
  return [...namesOf(entity).map(nameTerm), ...(entity.speakerId === null ? [] : [speakerTerm(entity.speakerId)])];
}

export function termsOfEntity(entity: Entity): string[] {
  const mentions = spokenNamesOf(entity).flatMap((name) => [
    ...[LEAD_WORDS, LONG_LEAD_WORDS].map((size) => leadTerm(nameWordsOf(name), size)),
    ...wordTermsOf(name),
  ]);
  return distinct([...identityTerms(entity), ...namesakeTerms(entity), ...mentions]);
}

/** A wish has none, so no search can lead to it. */
export function termsOfNote({ kind, text, about, speakerId }: Note): string[] {
  if (kind === 'wish') return [];
  return distinct([
    ...about.map(nameTerm),
    ...(speakerId === null ? [] : [speakerTerm(speakerId)]),
    ...wordTermsOf(text),
  ]);
}
