import { stem } from 'porter2';
import { eng } from 'stopword';
import { memoized } from './memoized';

const MAX_WORD_CHARS = 40;

/** Scripts that put no spaces between words, or that join endings to them as Korean does. */
const UNSPACED = String.raw`\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}ー\p{sc=Hangul}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}`;
const SPACED_WORD = String.raw`(?:(?![${UNSPACED}])[\p{L}\p{N}\p{M}]){1,${MAX_WORD_CHARS}}`;
const UNSPACED_LETTER = String.raw`(?=[\p{L}\p{N}\p{M}])[${UNSPACED}]`;
const UNIT = new RegExp(`${SPACED_WORD}|${UNSPACED_LETTER}`, 'gu');
const SPACED_WORDS = new RegExp(SPACED_WORD, 'gu');
const RUN = new RegExp(`(${SPACED_WORD})|(?:${UNSPACED_LETTER}){1,1000}`, 'gu');
const HAN = /\p{sc=Han}/u;

const BEYOND_ASCII = /[\u0080-\uffff]/;
/** Normalising sorts a letter's marks in quadratic time. No language puts this many on one letter. */
const MAX_MARKS = 30;
const MARKS = new RegExp(String.raw`[\p{M}\uff9e\uff9f]{${MAX_MARKS + 1},}`, 'gu');

const VOWEL_POINTS = /\u0640|[\u0591-\u05bd\u05c1\u05c2\u064b-\u065f\u0670]/g;
const PLAIN_LETTERS: Record<string, string> = {
  ı: 'i',
  أ: 'ا',
  إ: 'ا',
  آ: 'ا',
  ٱ: 'ا',
  ى: 'ي',
  ی: 'ي',
  ة: 'ه',
  ک: 'ك',
};
const VARIANT = new RegExp(`[${Object.keys(PLAIN_LETTERS).join('')}]`, 'g');

const STOP_WORDS = new Set([
  ...eng.filter((word) => !['like', 'make', 'take'].includes(word)),
  ...'s t d ll m re ve does when why whom whose will so she its just not no'.split(' '),
]);

const stemOf = memoized(10_000, (word) => (/^[a-z]+$/.test(word) ? stem(word) : word));

/** Without case and accents, which people often leave out when they type. */
export function foldText(text: string): string {
  if (!BEYOND_ASCII.test(text)) return text.toLowerCase();
  return text
    .replace(MARKS, (marks) => marks.slice(0, MAX_MARKS))
    .normalize('NFKD')
    .replace(/[\u0300-\u036f]/g, '')
    .normalize('NFC')
    .toLowerCase()
    .replaceAll('ß', 'ss')
    .replaceAll('ς', 'σ');
}

/** For searching: also without what people write in more than one way in Turkish, Arabic and Hebrew. */
export function foldLoosely(text: string): string {
  const folded = foldText(text);
  if (!BEYOND_ASCII.test(folded)) return folded;
  return folded.replace(VOWEL_POINTS, '').replace(VARIANT, (letter) => PLAIN_LETTERS[letter] ?? letter);
}

/** The words of the scripts that put spaces between them. The text is folded already. */
export function spacedWordsIn(folded: string): string[] {
  return folded.match(SPACED_WORDS) ?? [];
}

/** The words of a text, in order. In a script without spaces, each letter is one. */
export function wordsOf(text: string): string[] {
  return foldText(text).match(UNIT) ?? [];
}

export function isStopWord(word: string): boolean {
  return STOP_WORDS.has(word);
}

/** Overlapping pairs need no dictionary. A Han character is often a word by itself. */
function pairsOf(run: string): string[] {
  const letters = [...run];
  if (letters.length === 1) return letters;
  return [...letters.slice(1).map((letter, index) => letters[index] + letter), ...letters.filter((l) => HAN.test(l))];
}

function termsIn(text: string, keep: (word: string) => boolean): string[] {
  const terms: string[] = [];
  for (const [run, word] of foldText(text).matchAll(RUN)) {
    if (word === undefined) terms.push(...pairsOf(run));
    else if (keep(word)) terms.push(stemOf(word));
  }
  return terms;
}

/** What a text is indexed under, with repeats. Stored indexes depend on it: a change needs a migration. */
export function termsOf(text: string): string[] {
  return termsIn(text, () => true);
}

/** The distinct terms that carry meaning. */
export function keyTermsOf(text: string): string[] {
  return [...new Set(termsIn(text, (word) => !isStopWord(word)))];
}
