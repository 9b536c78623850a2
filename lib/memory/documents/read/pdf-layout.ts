import type { Outline } from './outline';
import { follows, HEADING_SIZE, joinLines, type Line, textOf } from './pdf-lines';
import { gridAt, rowsOf, withHeader } from './pdf-tables';

/** The distance between lines, in units of the type's size. */
const PARAGRAPH_GAP = { least: 1.65, most: 2.6 };
/** Of the width of the page's full lines. */
const SHORT_LINE = 0.6;
/** Two cells side by side that are both this long are columns of prose. */
const PROSE_CHARS = 30;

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

function isProse(grid: Line[]): boolean {
  const isFull = ({ cells }: Line): boolean => cells.every(({ text }) => text.length > PROSE_CHARS);
  return isFull(grid[0] as Line) && grid.filter(isFull).length > grid.length * 0.7;
}

/** Some documents are set with double spacing. */
function paragraphGapOf(pages: Line[][]): number {
  const gaps = pages
    .flatMap((lines) => lines.slice(1).map((line, above) => (line.y - (lines[above] as Line).y) / line.size))
    .filter((gap) => gap > 0)
    .sort((a, b) => a - b);
  return Math.min(Math.max((gaps[Math.floor(gaps.length / 3)] ?? 0) * 1.15, PARAGRAPH_GAP.least), PARAGRAPH_GAP.most);
}

/** Tells headings by their size, tables by their columns, and paragraphs by the space between them. */
export function tellPages(pages: Line[][], bodySize: number, outline: Outline): void {
  const isHeading = (line: Line): boolean => line.size >= bodySize * HEADING_SIZE && /\p{L}.*\p{L}/u.test(textOf(line));
  const headingSizes = [...new Set(pages.flatMap((lines) => lines.filter(isHeading).map(({ size }) => size)))];
  headingSizes.sort((a, b) => b - a);
  const paragraphGap = paragraphGapOf(pages);
  let header: string[] | undefined;
  function tellGrid(grid: Line[]): void {
    const rows = rowsOf(grid);
    if (isProse(grid)) {
      for (const column of rows[0]?.keys() ?? []) outline.paragraph(joinLines(rows.map((row) => row[column] ?? '')));
      return;
    }
    const table = withHeader(rows, header);
    [header] = table;
    outline.table(table);
  }
  for (const [index, lines] of pages.entries()) {
    outline.page = index + 1;
    const fullWidth = lines.map(widthOf).sort((a, b) => b - a)[Math.floor(lines.length / 4)] ?? 0;
    for (let start = 0; start < lines.length;) {
      const first = lines[start] as Line;
      const columns = gridAt(lines, start);
      // A table may be set larger than the body, but a heading is larger than what follows it.
      const grid = isHeading(first) && columns.some(({ size }) => size !== first.size) ? [] : columns;
      let end = start + Math.max(grid.length, 1);
      if (grid.length > 0) tellGrid(grid);
      else {
        header = undefined;
        const continues = (line: Line | undefined): boolean =>
          line !== undefined && follows(lines[end - 1] as Line, line, paragraphGap) && gridAt(lines, end).length === 0;
        while (continues(lines[end])) end += 1;
        const text = paragraphOf(lines.slice(start, end), fullWidth);
        if (isHeading(first)) outline.heading(headingSizes.indexOf(first.size) + 1, text);
        else outline.paragraph(text);
      }
      start = end;
    }
  }
}
