import { HEADING_SIZE, type Line, textOf } from './pdf-lines';

export interface Page {
  height: number;
  lines: Line[];
}

/** The share of a page's height, at its top and at its foot, in which running lines are looked for. */
const MARGIN = 0.12;
const LEAST_REPEATS = 3;
const OUTER_LINES = 2;

/** The outermost lines, as far as a gap sets them off from the rest: a table's repeated header has none. */
function setOff(fromEdge: Line[]): Line[] {
  const gapAfter = (line: Line, at: number): number => Math.abs((fromEdge[at + 1]?.y ?? line.y) - line.y);
  const count = fromEdge
    .slice(0, OUTER_LINES)
    .findIndex((line, at) => gapAfter(line, at) > line.size * (line.cells.length > 2 ? 3 : 1.8));
  return fromEdge.slice(0, count + 1);
}

function marginLines({ lines, height }: Page): Line[] {
  const downwards = lines.toSorted((a, b) => a.y - b.y);
  return [
    ...setOff(downwards).filter(({ y }) => y < height * MARGIN),
    ...setOff(downwards.toReversed()).filter(({ y }) => y > height * (1 - MARGIN)),
  ];
}

/** What stays the same from page to page: the words, or a number that counts with the pages. */
function patternsOf(line: Line, page: number): string[] {
  const text = textOf(line);
  const numbers = [/^\W{0,2}(\d{1,4})\b/, /\b(\d{1,4})\W{0,2}$/, /\b(\d{1,4}) ?(?:\/|\p{L}{2,3}) ?\d{1,4}$/u].flatMap(
    (pattern) => pattern.exec(text)?.[1] ?? [],
  );
  return [text, ...numbers.map((number) => `#${Number(number) - page}`)].map(
    (pattern) => `${Math.round(line.y / 4)} ${pattern}`,
  );
}

/** Each page's lines without running headers, footers and page numbers. A header's words are kept once. */
export function withoutRunningLines(pages: Page[], bodySize: number): Line[][] {
  const candidates = pages.flatMap((page, index) =>
    marginLines(page)
      .filter(({ size }) => size < bodySize * HEADING_SIZE)
      .map((line) => ({ line, patterns: patternsOf(line, index) })),
  );
  const counts = new Map<string, number>();
  for (const { patterns } of candidates)
    for (const pattern of new Set(patterns)) counts.set(pattern, (counts.get(pattern) ?? 0) + 1);
  const least = Math.max(2, Math.min(LEAST_REPEATS, pages.length));
  const seen = new Set(['']);
  const running = new Set<Line>();
  for (const { line, patterns } of candidates) {
    if (!patterns.some((pattern) => (counts.get(pattern) ?? 0) >= least)) continue;
    const words = textOf(line).replace(/\P{L}/gu, '');
    if (seen.has(words)) running.add(line);
    seen.add(words);
  }
  return pages.map(({ lines }) => lines.filter((line) => !running.has(line)));
}
