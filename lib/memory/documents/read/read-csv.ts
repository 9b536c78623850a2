import { parse } from 'csv-parse/sync';
import { messageOf } from '../../../common/agent-error';
import { DELIMITERS, LENIENT_CSV } from './csv-dialect';
import type { Outline } from './outline';
import { unreadable } from './refusals';

const SAMPLE_ROWS = 50;
/** Excel's own way to name the delimiter. */
const HINT = /^"?sep=(.)"?\r?\n/i;

/** The most frequent of the counts, the larger of two that tie, and how often it occurs. */
function commonest(counts: number[]): { count: number; times: number } {
  const tally = [...new Set(counts)].map((count) => ({ count, times: counts.filter((n) => n === count).length }));
  return tally.sort((a, b) => b.times - a.times || b.count - a.count)[0] ?? { count: 0, times: 0 };
}

/** The one that gives the most rows the same number of cells. */
function delimiterOf(text: string): string {
  const fits = DELIMITERS.map((delimiter) => {
    const rows = parse(text, { ...LENIENT_CSV, delimiter, to: SAMPLE_ROWS, skip_records_with_error: true });
    const { times } = commonest(rows.map(({ length }) => length).filter((length) => length > 1));
    return { delimiter, times: times * 2 >= rows.length || times > 1 ? times : 0 };
  });
  return fits.filter(({ times }) => times > 0).sort((a, b) => b.times - a.times)[0]?.delimiter ?? ',';
}

function rowsOf(name: string, source: string): string[][] {
  const hint = HINT.exec(source);
  const text = source.slice(hint?.[0].length ?? 0);
  try {
    return parse(text, { ...LENIENT_CSV, delimiter: hint?.[1] ?? delimiterOf(text) });
  } catch (error) {
    throw unreadable(name, `is not valid CSV: ${messageOf(error)}.`);
  }
}

function filledIn(row: string[]): string[] {
  return row.filter((cell) => cell.trim());
}

/** Rows above the header, which fill fewer cells than the table's do, are its title. */
export function readCsv(name: string, source: string, outline: Outline): void {
  const rows = rowsOf(name, source);
  const filled = rows.slice(0, SAMPLE_ROWS).map((row) => filledIn(row).length);
  const usual = commonest(filled.filter((count) => count > 1)).count;
  // The cell above the rows' labels is often left empty.
  const corner = (at: number): number => (rows[at]?.[0]?.trim() || !rows[at + 1]?.[0]?.trim() ? 0 : 1);
  const start = Math.max(
    filled.findIndex((count, at) => count + corner(at) > usual / 2),
    0,
  );
  const [title, ...notes] = rows.slice(0, start).map((row) => filledIn(row).join(' '));
  if (title) outline.heading(1, title);
  for (const note of notes) outline.paragraph(note);

  const table = rows.slice(start);
  const used = new Set<number>();
  for (const row of table) for (const [column, cell] of row.entries()) if (cell.trim()) used.add(column);
  outline.table(table.map((row) => row.filter((_, column) => used.has(column))));
}
