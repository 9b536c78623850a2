import { foldLoosely, spacedWordsIn, termsOf } from '../../common/words';
import { isPiece, lettersOf, piecesOfWord } from '../../common/words/pieces';

export const PASSAGE_CHARS = 700;

/** Up to the end of a sentence, else up to a space, else simply a part. */
const PIECE = /[^]{0,159}?(?:[.!?]\s|[\n。！？]|$)|[^]{0,159}\s|[^]{1,160}/gu;

const REGION_CHARS = 4_000;
/** More than three regions of any language have. One ligature can unfold into a phrase. */
const MAX_TERMS_READ = 25_000;

/** Stemming all of a very long text would hold up every turn, so a plain search first picks where to look. */
export async function regionOf(
  text: string,
  weights: ReadonlyMap<string, number>,
  breathe: () => Promise<void>,
): Promise<number> {
  if (text.length <= 3 * REGION_CHARS) return 0;
  const wanted = [...weights].map(([term, weight]) => ({ letters: lettersOf(term), weight }));
  let best = { start: 0, score: 0 };
  for (let start = 0; start < text.length; start += REGION_CHARS) {
    const folded = foldLoosely(text.slice(start, start + REGION_CHARS + PASSAGE_CHARS));
    const score = wanted.reduce((sum, { letters, weight }) => sum + (folded.includes(letters) ? weight : 0), 0);
    if (score > best.score) best = { start, score };
    await breathe();
  }
  return Math.max(0, best.start - REGION_CHARS);
}

function wordPiecesOf(text: string): string[] {
  return spacedWordsIn(foldLoosely(text)).flatMap((word) => piecesOfWord(word, false));
}

/**
 * The stretch of a long text that has the most of the query's weight, with "…" where text is left out.
 * `offset` is what `regionOf` gave.
 */
export function passageOf(text: string, weights: ReadonlyMap<string, number>, maxChars: number, offset = 0): string {
  if (text.length <= maxChars) return text;
  const hasWordPieces = [...weights.keys()].some(isPiece);
  let termsRead = 0;
  const pieces = (text.slice(offset, offset + 3 * REGION_CHARS).match(PIECE) ?? []).map((piece) => {
    const terms = termsRead > MAX_TERMS_READ ? [] : [...termsOf(piece), ...(hasWordPieces ? wordPiecesOf(piece) : [])];
    termsRead += terms.length;
    return { piece, terms: terms.filter((term) => weights.has(term)) };
  });
  const room = maxChars - '……'.length;
  let best = { start: 0, score: 0 };
  for (const [start, first] of pieces.entries()) {
    if (first.terms.length === 0) continue;
    const seen = new Map<string, number>();
    let score = 0;
    for (let at = start, chars = 0; (chars += pieces[at]?.piece.length ?? Infinity) <= room || at === start; at++) {
      for (const term of pieces[at]?.terms ?? []) {
        const earlier = seen.get(term) ?? 0;
        score += (weights.get(term) ?? 0) / 10 ** earlier;
        seen.set(term, earlier + 1);
      }
    }
    if (score > best.score) best = { start, score };
  }
  const from = pieces.slice(0, best.start).reduce((sum, { piece }) => sum + piece.length, offset);
  const start = Math.max(0, Math.min(from, text.length - room));
  const passage = text.slice(start, start + room).replace(/^\p{Surrogate}|\p{Surrogate}$/gu, '');
  return `${start > 0 ? '…' : ''}${passage.trim()}${start + room < text.length ? '…' : ''}`;
}
