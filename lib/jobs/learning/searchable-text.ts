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

interface Spelling {
  words: string[];
  joined: string;
  /** Where words start and end in `joined`. */
  boundaries: Set<number>;
}

function spellingOf(texts: string[]): Spelling {
  // A tool's result is often JSON, in which a line break would join an "n" to the next word.
  const forms = texts.flatMap((text) => [...new Set([text, text.replace(/\\[nrt]/g, ' ')])]);
  const words = forms.flatMap((text) => [...wordsOf(text), '\n']);
  let offset = 0;
  return { words, joined: words.join(''), boundaries: new Set([0, ...words.map(({ length }) => (offset += length))]) };
}

/** Texts in which to look for what a model says is there, ignoring case, accents, spacing and punctuation. */
export class SearchableText {
  /** Both are made when first needed: most of what a model quotes is found whole, in the first place that is tried. */
  private spelling: Spelling | undefined;
  private stems: Set<string> | undefined;

  constructor(private readonly texts: string[]) {}

  private spell(): Spelling {
    return (this.spelling ??= spellingOf(this.texts));
  }

  /** Whether the phrase occurs, from the start of a word. */
  has(phrase: string): boolean {
    const wanted = wordsOf(phrase).join('');
    if (!wanted) return false;
    const { joined, boundaries } = this.spell();
    const slack = wanted.length >= ENDING.afterLetters && /\p{L}$/u.test(wanted) ? ENDING.letters : 0;
    for (let at = joined.indexOf(wanted); at >= 0; at = joined.indexOf(wanted, at + 1)) {
      const ends = Array.from({ length: slack + 1 }, (_, more) => at + wanted.length + more);
      if (boundaries.has(at) && ends.some((end) => boundaries.has(end))) return true;
    }
    return false;
  }

  /** From 0 to 1: how many of the phrase's telling words occur, in any order and with any ending. */
  shareOf(phrase: string): number {
    const words = wordsOf(phrase).filter((word) => !isStopWord(word));
    const stems = (this.stems ??= new Set(this.spell().words.flatMap(stemsMatchedBy)));
    return words.filter((word) => stems.has(stemOf(word))).length / Math.max(1, words.length);
  }
}
