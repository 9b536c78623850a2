import { isStopWord, wordsOf } from '../../common/words';

/** "tomato" occurs in "tomatoes", but "Al" not in "also", nor "Pump 1" in "Pump 12". */
const ENDING = { afterLetters: 4, letters: 2 };
/** Enough to find "Kraków" in "Krakowie" and "London" in "Londres". */
const STEM_LETTERS = 4;

/** A short word may change its last letter, as "Анна" does in "Анне". Numbers are whole. */
function stemOf(word: string): string {
  if (/\p{N}/u.test(word)) return word;
  return word.slice(0, word.length === STEM_LETTERS ? -1 : STEM_LETTERS);
}

function stemsMatchedBy(word: string): string[] {
  return /\p{N}/u.test(word) ? [word] : [word.slice(0, STEM_LETTERS), word.slice(0, STEM_LETTERS - 1)];
}

/** Texts in which to look for what a model says is there, ignoring case, accents, spacing and punctuation. */
export class SearchableText {
  private readonly joined: string;
  private readonly boundaries = new Set([0]);
  private readonly words: string[];
  /** Made when first needed, since most of what a model quotes is found whole. */
  private stems: Set<string> | undefined;

  constructor(texts: string[]) {
    // A tool's result is often JSON, in which a line break would join an "n" to the next word.
    const forms = texts.flatMap((text) => [...new Set([text, text.replace(/\\[nrt]/g, ' ')])]);
    this.words = forms.flatMap((text) => [...wordsOf(text), '\n']);
    this.joined = this.words.join('');
    let offset = 0;
    for (const word of this.words) this.boundaries.add((offset += word.length));
  }

  /** Whether the phrase occurs, from the start of a word. */
  has(phrase: string): boolean {
    const wanted = wordsOf(phrase).join('');
    if (!wanted) return false;
    const slack = wanted.length >= ENDING.afterLetters && /\p{L}$/u.test(wanted) ? ENDING.letters : 0;
    for (let at = this.joined.indexOf(wanted); at >= 0; at = this.joined.indexOf(wanted, at + 1)) {
      const ends = Array.from({ length: slack + 1 }, (_, more) => at + wanted.length + more);
      if (this.boundaries.has(at) && ends.some((end) => this.boundaries.has(end))) return true;
    }
    return false;
  }

  /** From 0 to 1: how many of the phrase's telling words occur, in any order and with any ending. */
  shareOf(phrase: string): number {
    const words = wordsOf(phrase).filter((word) => !isStopWord(word));
    const stems = (this.stems ??= new Set(this.words.flatMap(stemsMatchedBy)));
    return words.filter((word) => stems.has(stemOf(word))).length / Math.max(1, words.length);
  }
}
