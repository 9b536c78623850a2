import { memoized } from '../../common/memoized';
import { gistOf } from '../../common/text';
import { keyTermsOf, wordsOf } from '../../common/words';
import { isEnglish } from '../../common/words/pieces';

const PAST =
  /\b(before|earlier|previous(ly)?|former(ly)?|used to|ago|ever|once|old|past|last|first|history|when|was|were|did|had|been|changed?|until|since|how long|(19|20)\d\d)\b/i;
const LEAST_WORDS_OF_SENTENCE = 3;

const termsOfLabel = memoized(2_000, keyTermsOf);

/** What a message asks about, as far as its words tell. */
export class Topic {
  readonly terms: ReadonlySet<string>;
  readonly isAboutPast: boolean;
  /** It may be about the past: types and keys are mostly English, so the words of another language tell too little. */
  readonly isUnclear: boolean;

  constructor(readonly query: string) {
    const gist = gistOf(query);
    const words = wordsOf(gist);
    this.terms = new Set(keyTermsOf(gist));
    this.isAboutPast = PAST.test(gist);
    this.isUnclear = words.length >= LEAST_WORDS_OF_SENTENCE && !isEnglish(words);
  }

  /** From 0 to 1: how much of a relationship's type or a property's key the message uses. */
  relevance(label: string): number {
    const terms = termsOfLabel(label);
    const used = terms.filter((term) => this.terms.has(term)).length;
    return used === 0 ? 0 : (used / terms.length) ** 2 * (1 - 0.5 ** (used + 1));
  }

  /** From 0 to 1: how many of its terms a text has. */
  mentionsIn(text: string): number {
    return keyTermsOf(gistOf(text)).filter((term) => this.terms.has(term)).length / (this.terms.size || 1);
  }

  /** Its terms that none of these has. */
  termsBeyond(labels: string[]): string[] {
    const known = new Set(labels.flatMap(termsOfLabel));
    return [...this.terms].filter((term) => !known.has(term));
  }
}
