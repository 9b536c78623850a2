import { asWritten, isLooseVowel } from './pdf-glyphs';

/** A run of text as the PDF draws it. `y` grows downwards. */
export interface Run {
  text: string;
  x: number;
  y: number;
  width: number;
  size: number;
}

export interface Cell {
  text: string;
  left: number;
  right: number;
}

export interface Line {
  /** In reading order. There are several where wide gaps part the text. */
  cells: Cell[];
  y: number;
  /** Of the type that most of it is set in. */
  size: number;
}

/** Gaps, in units of the type's size. */
const WORD_GAP = 0.15;
const CELL_GAP = 1.1;
/** Beside the body's type. */
export const HEADING_SIZE = 1.15;
const UNSPACED_END = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}，。、；：]$/u;
const LIST_ITEM = /^(?:[•◦▪●*–-]|\d{1,2}[.)]) /;
/** The dots that lead the eye to a figure. */
const LEADER = /(?: ?\.){5,}/g;
const RIGHT_TO_LEFT = /[\p{sc=Arabic}\p{sc=Hebrew}]/gu;
/** A bullet, or the number of a list's item or of a heading. */
const MARKER = /^(?:[^\p{L}\p{N}]|\(?(?:\d{1,3}|\p{L})[.)]|(?:\d{1,2}|[A-Z])(?:\.\d{1,2})+\.?)$/u;

export function textOf({ cells }: Line): string {
  return cells.map(({ text }) => text).join(' ');
}

/** The size that the most characters have. */
export function usualSize(parts: { size: number; text: string }[]): number {
  const chars = new Map<number, number>();
  for (const { size, text } of parts) chars.set(size, (chars.get(size) ?? 0) + text.length);
  return [...chars].sort((a, b) => b[1] - a[1])[0]?.[0] ?? 0;
}

function countOf(pattern: RegExp, text: string): number {
  return text.match(pattern)?.length ?? 0;
}

/** From right to left, but for Latin words and numbers that stand together. */
function fromTheRight(leftToRight: Run[]): Run[] {
  const groups: Run[][] = [];
  const isLatin = (run: Run | undefined): boolean =>
    run !== undefined && countOf(RIGHT_TO_LEFT, run.text) === 0 && /[\p{L}\p{N}]/u.test(run.text);
  for (const run of leftToRight) {
    const last = groups.at(-1);
    const before = last?.at(-1);
    if (before && isLatin(run) && isLatin(before) && gapBetween(before, run) < run.size * CELL_GAP) last?.push(run);
    else groups.push([run]);
  }
  return groups.reverse().flat();
}

function gapBetween(a: Pick<Run, 'x' | 'width'>, b: Run): number {
  return Math.max(b.x - (a.x + a.width), a.x - (b.x + b.width));
}

function lineOf(runs: Run[]): Line {
  const all = runs.map(({ text }) => text).join('');
  const leftToRight = runs.toSorted((a, b) => a.x - b.x);
  const isFromRight = countOf(RIGHT_TO_LEFT, all) * 2 > countOf(/\p{L}/gu, all);
  const size = usualSize(runs);
  const cells: Cell[] = [];
  let previous: Run | undefined;
  for (const run of isFromRight ? fromTheRight(leftToRight) : leftToRight) {
    const cell = cells.at(-1);
    const gap = cell ? gapBetween({ x: cell.left, width: cell.right - cell.left }, run) / size : Infinity;
    if (cell && previous && (gap < CELL_GAP || (cells.length === 1 && MARKER.test(cell.text)))) {
      cell.text += (gapBetween(previous, run) / size > WORD_GAP ? ' ' : '') + run.text;
      cell.left = Math.min(cell.left, run.x);
      cell.right = Math.max(cell.right, run.x + run.width);
    } else cells.push({ text: run.text, left: run.x, right: run.x + run.width });
    previous = run;
  }
  for (const cell of cells) cell.text = asWritten(cell.text.replace(LEADER, ' ').trim(), isFromRight);
  return { cells, size, y: runs.find((run) => run.size === size)?.y ?? 0 };
}

/** In the order in which they are drawn, which nearly always follows the columns. */
export function linesOf(runs: Run[]): Line[] {
  const lines: Run[][] = [];
  for (const run of runs.filter(({ text }) => !isLooseVowel(text))) {
    const line = lines.at(-1);
    const first = line?.[0];
    if (first && Math.abs(run.y - first.y) < Math.max(run.size, first.size) * 0.6) line.push(run);
    else lines.push([run]);
  }
  return lines.map(lineOf);
}

export function follows(above: Line, line: Line, gap: number): boolean {
  return line.y > above.y && line.y - above.y < line.size * gap && Math.abs(line.size - above.size) < 1;
}

export function joinLines(texts: string[]): string {
  const parts = texts.map((text, at) => {
    const next = texts[at + 1];
    if (next === undefined) return text;
    if (LIST_ITEM.test(next)) return `${text}\n`;
    if (/\p{Ll}[-\u00ad\u2010]$/u.test(text) && /^\p{Ll}/u.test(next)) return text.slice(0, -1);
    return UNSPACED_END.test(text) ? text : `${text} `;
  });
  return parts.join('');
}
