import { gistOf } from '../../common/text';
import { foldLoosely, foldText, isStopWord, keyTermsOf, spacedWordsIn, termsOf } from '../../common/words';
import { commonWordsAmong } from '../../common/words/common-words';
import { isEnglish, piecesOfWord } from '../../common/words/pieces';

const MAX_TERMS = 64;
const MAX_PIECES = 96;
/** A capital in the middle of a sentence marks a name, such as Will or The Who, that would pass for a stop word. */
const NAME_IN_SENTENCE = /(?<=[\p{Ll},] |\p{Lu}\p{Ll}{1,9} )\p{Lu}\p{Ll}+/gu;
/** The language is a guess, so its stop words still count a little. */
const COMMON_WORD_SHARE = 0.3;
/** Fewer words than this are all meant. */
const LEAST_WORDS_OF_SENTENCE = 3;
const PIECES_SHARE = 1.5;

/** Each term to search for, and how much it counts beside a whole word. */
export type QueryTerms = Map<string, number>;

function bothEnds<Item>(items: Item[], count: number): Item[] {
  return items.length <= count ? items : [...items.slice(0, count / 2), ...items.slice(-count / 2)];
}

/** The whole words that carry meaning. */
function wholeTermsOf(gist: string): string[] {
  const names = /\s/.test(gist) ? (gist.match(NAME_IN_SENTENCE) ?? []) : [gist];
  return [...new Set([...keyTermsOf(gist), ...termsOf(names.join(' '))])];
}

/** Of a long message, the terms at its start and its end. */
export function queryTermsOf(query: string): QueryTerms {
  const gist = gistOf(query).trim();
  const words = spacedWordsIn(foldLoosely(gist));
  const inEnglish = isEnglish(words);
  const common = inEnglish || words.length < LEAST_WORDS_OF_SENTENCE ? new Set() : commonWordsAmong(words);
  const commonTerms = new Set(
    spacedWordsIn(foldText(gist)).flatMap((word) => (common.has(foldLoosely(word)) ? termsOf(word) : [])),
  );
  const whole = wholeTermsOf(gist).map((term) => [term, commonTerms.has(term) ? COMMON_WORD_SHARE : 1] as const);
  const pieces = [...new Set(words)]
    .filter((word) => !common.has(word) && !isStopWord(word))
    .flatMap((word) =>
      piecesOfWord(word, inEnglish).map((piece, _, all) => [piece, PIECES_SHARE / Math.sqrt(all.length)] as const),
    );
  return new Map([...bothEnds(whole, MAX_TERMS), ...bothEnds(pieces, MAX_PIECES)]);
}
