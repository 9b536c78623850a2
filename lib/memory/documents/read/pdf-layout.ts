import type { Outline } from './outline';
import { type Cell, type Line, textOf } from './pdf-lines';

const HEADING_SIZE = 1.15;
/** Distances between lines, in units of the type's size. */
const PARAGRAPH_GAP = 1.65;
const ROW_GAP = 3.5;
/** Of the width of the page's full lines. */
const SHORT_LINE = 0.6;
const LEAST_ROWS = 3;
/** Two cells side by side that are both this long are columns of prose. */
const PROSE_CHARS = 30;
const UNSPACED_END = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}，。、；：]$/u;
const LIST_ITEM = /^(?:[•◦▪●*–-]|\d{1,2}[.)]) /;

function follows(above: Line, line: Line, gap: number): boolean {
  return line.y > above.y && line.y - above.y < line.size * gap && Math.abs(line.size - above.size) < 1;
}

function joinLines(texts: string[]): string {
  const parts = texts.map((text, at) => {
    const next = texts[at + 1];
    if (next === undefined) return text;
    if (LIST_ITEM.test(next)) return `${text}\n`;
    if (/\p{Ll}[-\u00ad\u2010]$/u.test(text) && /^\p{Ll}/u.test(next)) return text.slice(0, -1);
    return UNSPACED_END.test(text) ? text : `${text} `;
  });
  return parts.join('');
}

/** A line that ends well before the others do was ended on purpose, as in a listing or an address. */
function paragraphOf(lines: Line[], fullWidth: number): string {
  const groups: string[][] = [[]];
  for (const line of lines) {
    groups.at(-1)?.push(textOf(line));
    if (widthOf(line) < fullWidth * SHORT_LINE && !/[-\u00ad]$/.test(textOf(line))) groups.push([]);
  }
  return groups.map(joinLines).join('\n');
}

function widthOf({ cells }: Line): number {
  return cells.reduce((sum, { left, right }) => sum + right - left, 0);
}

function overlap(a: Cell, b: Cell): number {
  return Math.min(a.right, b.right) - Math.max(a.left, b.left);
}

/** The lines from `start` on that stand in columns. A line of one cell belongs if it keeps to one column. */
function gridAt(lines: Line[], start: number): Line[] {
  const first = lines[start] as Line;
  if (first.cells.length < 2) return [];
  let end = start + 1;
  for (let at = end, row = first; at < lines.length; at += 1) {
    const line = lines[at] as Line;
    const spans = (cell: Cell): number => row.cells.filter((other) => overlap(cell, other) > 0).length;
    const isNear = Math.abs(line.y - (lines[at - 1] as Line).y) < line.size * ROW_GAP;
    if (!isNear || line.size > first.size * HEADING_SIZE || line.cells.some((cell) => spans(cell) > 1)) break;
    if (line.cells.length > 1) [end, row] = [at + 1, line.cells.length >= row.cells.length ? line : row];
    else if (at === end && follows(lines[at - 1] as Line, line, 1.35)) end += 1;
  }
  const grid = lines.slice(start, end);
  return grid.filter(({ cells }) => cells.length > 1).length >= LEAST_ROWS ? grid : [];
}

/** Each cell under its column, so that an empty one keeps its place. A line of one cell continues the row above. */
function rowsOf(grid: Line[]): string[][] {
  const columns = grid.reduce((widest, line) => (line.cells.length > widest.cells.length ? line : widest)).cells;
  const rows: string[][][] = [];
  for (const { cells } of grid) {
    if (cells.length > 1) rows.push(columns.map(() => []));
    for (const cell of cells) {
      const overlaps = columns.map((column) => overlap(cell, column));
      rows.at(-1)?.[overlaps.indexOf(Math.max(...overlaps))]?.push(cell.text);
    }
  }
  return rows.map((row) => row.map(joinLines));
}

function isProse(grid: Line[]): boolean {
  const isFull = ({ cells }: Line): boolean => cells.every(({ text }) => text.length > PROSE_CHARS);
  return isFull(grid[0] as Line) && grid.filter(isFull).length > grid.length * 0.7;
}

function tellGrid(grid: Line[], outline: Outline): void {
  const rows = rowsOf(grid);
  if (!isProse(grid)) return outline.table(rows);
  for (const column of rows[0]?.keys() ?? []) outline.paragraph(joinLines(rows.map((row) => row[column] ?? '')));
}

/** Tells headings by their size, tables by their columns, and paragraphs by the space between them. */
export function tellPages(pages: Line[][], bodySize: number, outline: Outline): void {
  const isHeading = (line: Line): boolean => line.size >= bodySize * HEADING_SIZE && /\p{L}.*\p{L}/u.test(textOf(line));
  const headingSizes = [...new Set(pages.flatMap((lines) => lines.filter(isHeading).map(({ size }) => size)))];
  headingSizes.sort((a, b) => b - a);
  for (const [index, lines] of pages.entries()) {
    outline.page = index + 1;
    const fullWidth = lines.map(widthOf).sort((a, b) => b - a)[Math.floor(lines.length / 4)] ?? 0;
    for (let start = 0; start < lines.length;) {
      const first = lines[start] as Line;
      const grid = isHeading(first) ? [] : gridAt(lines, start);
      let end = start + Math.max(grid.length, 1);
      if (grid.length > 0) tellGrid(grid, outline);
      else {
        const continues = (line: Line | undefined): boolean =>
          line !== undefined && follows(lines[end - 1] as Line, line, PARAGRAPH_GAP) && gridAt(lines, end).length === 0;
        while (continues(lines[end])) end += 1;
        const text = paragraphOf(lines.slice(start, end), fullWidth);
        if (isHeading(first)) outline.heading(headingSizes.indexOf(first.size) + 1, text);
        else outline.paragraph(text);
      }
      start = end;
    }
  }
}
