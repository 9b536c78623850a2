import { termsOf } from '../../common/words';

export const PASSAGE_CHARS = 700;

/** Up to the end of a sentence, else up to a space, else simply a part. */
const PIECE = /[^]{0,159}?(?:[.!?]\s|[\n。！？]|$)|[^]{0,159}\s|[^]{1,160}/gu;

/** The stretch of a long text that has the most of the query's weight, with "…" where text is left out. */
export function passageOf(text: string, weights: ReadonlyMap<string, number>, maxChars = PASSAGE_CHARS): string {
  if (text.length <= maxChars) return text;
  const pieces = (text.match(PIECE) ?? []).map((piece) => ({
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
  const from = pieces.slice(0, best.start).reduce((offset, { piece }) => offset + piece.length, 0);
  const start = Math.max(0, Math.min(from, text.length - room));
  const passage = text.slice(start, start + room).replace(/^\p{Surrogate}|\p{Surrogate}$/gu, '');
  return `${start > 0 ? '…' : ''}${passage.trim()}${start + room < text.length ? '…' : ''}`;
}
