import { type Cell, follows, HEADING_SIZE, joinLines, type Line } from './pdf-lines';

/** In units of the type's size. */
const ROW_GAP = 3.5;
const LEAST_ROWS = 3;
const HEADER_LINES = 4;

function overlap(a: Cell, b: Cell): number {
  return Math.min(a.right, b.right) - Math.max(a.left, b.left);
}

/** The lines from `start` on that stand in columns. A line of one cell belongs if it keeps to one column. */
export function gridAt(lines: Line[], start: number): Line[] {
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

/** Each cell under its column, so that an empty one keeps its place. A line of one cell is part of a row beside it. */
export function rowsOf(grid: Line[]): string[][] {
  const columns = grid.reduce((widest, line) => (line.cells.length > widest.cells.length ? line : widest)).cells;
  const rows: string[][][] = [];
  let isBegun = false;
  for (const [at, { cells }] of grid.entries()) {
    // "Hot and cold", above "water | 12", begins that row.
    const begins: boolean =
      cells.length === 1 &&
      /^\p{Lu}/u.test(cells[0]?.text ?? '') &&
      /^\p{Ll}/u.test(grid[at + 1]?.cells[0]?.text ?? '');
    if (!isBegun && (begins || cells.length > 1)) rows.push(columns.map(() => []));
    isBegun = begins;
    for (const cell of cells) {
      const overlaps = columns.map((column) => overlap(cell, column));
      rows.at(-1)?.[overlaps.indexOf(Math.max(...overlaps))]?.push(cell.text);
    }
  }
  return rows.map((row) => row.map(joinLines));
}

function isNumber(cell: string): boolean {
  return /\d/.test(cell) && !/\p{L}/u.test(cell);
}

/**
 * With its header in one row. A table that goes on in a new column or page has figures where a header would be, and
 * gets that of the part before it.
 */
export function withHeader(rows: string[][], before: string[] | undefined): string[][] {
  const [first = []] = rows;
  if (before?.length === first.length && first.some((cell, column) => isNumber(cell) && cell !== before[column]))
    return [before, ...rows];
  const height = rows.findIndex(([label], at) => at > 0 && label !== '');
  if (height < 2 || height > HEADER_LINES || rows.slice(0, height).flat().some(isNumber)) return rows;
  const header = first.map((_, column) => joinLines(rows.slice(0, height).flatMap((row) => row[column] || [])));
  return [header, ...rows.slice(height)];
}
