import { distinct } from '../../common/collections';
import { gistOf } from '../../common/text';
import { keyTermsOf, termsOf } from '../../common/words';

const MAX_TERMS = 64;
/** A capital in the middle of a sentence marks a name, such as Will or The Who, that would pass for a stop word. */
const NAME_IN_SENTENCE = /(?<=[\p{Ll},] |\p{Lu}\p{Ll}{1,9} )\p{Lu}\p{Ll}+/gu;

/** The terms to search for. Of a long message, those at its start and its end. */
export function queryTermsOf(query: string): string[] {
  const gist = gistOf(query).trim();
  const names = /\s/.test(gist) ? (gist.match(NAME_IN_SENTENCE) ?? []) : [gist];
  const terms = distinct([...keyTermsOf(gist), ...termsOf(names.join(' '))]);
  return terms.length <= MAX_TERMS ? terms : [...terms.slice(0, MAX_TERMS / 2), ...terms.slice(-MAX_TERMS / 2)];
}
