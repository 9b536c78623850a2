import { foldLoosely } from '../../common/words';
import { isPiece, lettersOf } from '../../common/words/pieces';
import { termWeight } from './bm25';
import { queryTermsOf } from './query-terms';

/** A term inside a word may be a compound's end, or chance. */
const INSIDE_WORD_SHARE = 0.3;

/** A word may go on after its stem, and a number may not. */
function startOfWord(letters: string): RegExp {
  return new RegExp(`(?<![a-z0-9])${letters}${/\d$/.test(letters) ? '(?!\\d)' : ''}`);
}

/** For short texts that have no index: the score of each that shares words with the query. */
export async function scoreTexts<Item>(
  texts: ReadonlyMap<Item, string>,
  query: string,
  breathe: () => Promise<void>,
): Promise<Map<Item, number>> {
  const folded = [...texts].map(([item, text]) => ({ item, text: foldLoosely(text) }));
  const scores = new Map<Item, number>();
  const add = (found: typeof folded, share: number): void => {
    const weight = share * termWeight(folded.length, found.length);
    for (const { item } of found) scores.set(item, (scores.get(item) ?? 0) + weight);
  };
  for (const [term, share] of queryTermsOf(query)) {
    const letters = lettersOf(term);
    if (letters === '') continue;
    const found = folded.filter(({ text }) => text.includes(letters));
    add(found, share * INSIDE_WORD_SHARE);
    const start = found.length > 0 && !isPiece(term) && startOfWord(letters);
    if (start)
      add(
        found.filter(({ text }) => start.test(text)),
        share,
      );
    if (folded.length > 1_000) await breathe();
  }
  return scores;
}
