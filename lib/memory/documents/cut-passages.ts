import { headOf } from '../../common/text';
import type { Section } from './read/document-types';

/** About what a small embedding model reads, and several fit the usual budget. */
const PASSAGE_CHARS = 800;
/** A paragraph is cut only when it is longer than this. */
const WHOLE_CHARS = 1_200;
const HEADER_CHARS = 1_500;
const LEAST_ROWS_CHARS = 400;
/** Best first: after a line, a sentence, a clause, a word. */
const BREAKS = [/\n/g, /[.!?؟।]["”')\]]?\s|[。！？]/g, /[,;:،]\s|[，；、]/g, /\s/g];

export interface Passage {
  heading: string | null;
  page: number | null;
  text: string;
}

/** The best place to cut that is near `wanted`. */
function breakNear(text: string, wanted: number): number {
  const from = Math.floor(wanted * 0.7);
  const window = text.slice(from, wanted * 1.3);
  for (const pattern of BREAKS) {
    const ends = [...window.matchAll(pattern)].map((match) => from + match.index + match[0].length);
    const [nearest] = ends.sort((a, b) => Math.abs(a - wanted) - Math.abs(b - wanted));
    if (nearest !== undefined) return nearest;
  }
  return headOf(text, wanted).length;
}

/** In pieces of even length, so that no stub is left at the end. */
function* piecesOf(unit: string): Generator<string> {
  let rest = unit;
  while (rest.length > WHOLE_CHARS) {
    const end = breakNear(rest, Math.ceil(rest.length / Math.ceil(rest.length / PASSAGE_CHARS)));
    yield rest.slice(0, end).trim();
    rest = rest.slice(end);
  }
  yield rest.trim();
}

/** Joins paragraphs or rows for as long as they fit. */
function* packed(text: string, separator: string, room: number): Generator<string> {
  let passage = '';
  for (const unit of text.split(separator)) {
    for (const piece of piecesOf(unit)) {
      // A caption or a lead-in stays with what follows it.
      if (passage.length > room / 8 && passage.length + piece.length > room) {
        yield passage;
        passage = '';
      }
      if (piece) passage += (passage && separator) + piece;
    }
  }
  if (passage) yield passage;
}

/** No passage crosses a heading or a page, and each part of a table begins with its header. */
export function* passagesOf(sections: Section[]): Generator<Passage> {
  for (const { heading, page, tableHeader, text } of sections) {
    if (tableHeader === null) {
      for (const part of packed(text, '\n\n', PASSAGE_CHARS)) yield { heading, page, text: part };
      continue;
    }
    const header = headOf(tableHeader, HEADER_CHARS);
    if (header !== tableHeader) for (const part of piecesOf(tableHeader)) yield { heading, page, text: part };
    for (const rows of packed(text, '\n', Math.max(LEAST_ROWS_CHARS, PASSAGE_CHARS - header.length)))
      yield { heading, page, text: `${header}\n${rows}` };
  }
}
