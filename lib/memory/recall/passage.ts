import { foldText, termsOf } from '../../common/words';

export const PASSAGE_CHARS = 700;

/** Up to the end of a sentence, else up to a space, else simply a part. */
const PIECE = /[^]{0,159}?(?:[.!?]\s|[\n。！？]|$)|[^]{0,159}\s|[^]{1,160}/gu;

const REGION_CHARS = 4_000;

/** Stemming all of a very long text would hold up every turn, so a plain search first picks where to look. */
function bestRegion(text: string, weights: ReadonlyMap<string, number>): number {
  let best = { start: 0, score: 0 };
  for (let start = 0; start < text.length; start += REGION_CHARS) {
    const folded = foldText(text.slice(start, start + REGION_CHARS + PASSAGE_CHARS));
    // A stem's last letter may not be the word's, as in "happi".
    const found = [...weights].filter(([term]) => folded.includes(term.length > 4 ? term.slice(0, -1) : term));
    const score = found.reduce((sum, [, weight]) => sum + weight, 0);
    if (score > best.score) best = { start, score };
  }
  return best.start;
}

/** The stretch of a long text that has the most of the query's weight, with "…" where text is left out. */
export function passageOf(text: string, weights: ReadonlyMap<string, number>, maxChars = PASSAGE_CHARS): string {
  if (text.length <= maxChars) return text;
  const offset = text.length > 3 * REGION_CHARS ? Math.max(0, bestRegion(text, weights) - REGION_CHARS) : 0;
  const pieces = (text.slice(offset, offset + 3 * REGION_CHARS).match(PIECE) ?? []).map((piece) => ({
    piece,
    terms: termsOf(piece).filter((term) => weights.has(term)),
  }));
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
