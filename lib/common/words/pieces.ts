import { foldLoosely, isStopWord, spacedWordsIn } from '../words';

const PIECE_LETTERS = 4;
/** Arabic and Hebrew leave most vowels out, so their stems are shorter. */
const ABJAD = { script: /[\p{sc=Arabic}\p{sc=Hebrew}]/u, pieceLetters: 3 };
/** No whole word and no day starts like this. */
const MARK = '__';

/** Common in English, and in no other language. */
const ENGLISH_MARKERS = new Set(
  'the and you your that this with what which who when where why how were does did it they their there she from have would could should about'.split(
    ' ',
  ),
);
const LEAST_ENGLISH_STOP_SHARE = 0.2;

export function isEnglish(words: string[]): boolean {
  if (!words.some((word) => ENGLISH_MARKERS.has(word))) return false;
  return words.filter(isStopWord).length >= words.length * LEAST_ENGLISH_STOP_SHARE;
}

/**
 * Overlapping pieces of a folded word, which find it inflected, in a compound or behind an article in any language.
 * English has a stemmer instead, which takes a quarter of the room.
 */
export function piecesOfWord(word: string, inEnglish: boolean): string[] {
  if (/\d/.test(word) || (inEnglish && /^[a-z]+$/.test(word))) return [];
  const size = ABJAD.script.test(word) ? ABJAD.pieceLetters : PIECE_LETTERS;
  const letters = ['_', ...word];
  const count = Math.max(1, letters.length - size + 1);
  return Array.from({ length: count }, (_, start) => MARK + letters.slice(start, start + size).join(''));
}

/** The distinct pieces that a text is indexed under, beside its terms. */
export function piecesOf(text: string): string[] {
  const words = spacedWordsIn(foldLoosely(text));
  const inEnglish = isEnglish(words);
  return [...new Set([...new Set(words)].flatMap((word) => piecesOfWord(word, inEnglish)))];
}

export function isPiece(term: string): boolean {
  return term.startsWith(MARK);
}

/** What any loosely folded text with this term or piece contains. A stem's last letter may not, as in "happi". */
export function lettersOf(term: string): string {
  if (isPiece(term)) return term.replaceAll('_', '');
  return foldLoosely(/^[a-z]{3,}[ie]$/.test(term) ? term.slice(0, -1) : term);
}
