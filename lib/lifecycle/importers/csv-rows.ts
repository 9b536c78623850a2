import { pipeline, Readable } from 'node:stream';
import { CsvError, type Info, parse } from 'csv-parse';
import { parse as parseText } from 'csv-parse/sync';
import { formatCount } from '../../common/limits';
import { headOf } from '../../common/text';
import { DELIMITERS, LENIENT_CSV } from '../../memory/documents/read/csv-dialect';
import type { ForeignRecord, RecordReader } from './foreign-record';
import { refusal, textsOf } from './text-file';

const ENDS = ['source', 'type', 'target'];
/** Columns that `graph.merge` knows, by their names in small letters with nothing between the words. */
const FIELDS = new Map([...ENDS, 'key', 'validFrom', 'validTo'].map((name) => [name.toLowerCase(), name]));
/** A title may stand above the header. */
const HEADER_WITHIN = 20;

const fieldOf = (column: string): string | undefined => FIELDS.get(column.toLowerCase().replace(/[\s_-]/g, ''));
const isHeader = (row: string[]): boolean => ENDS.every((end) => row.some((cell) => fieldOf(cell) === end));

/** The one that makes a header of a row near the top. Undefined if none does. */
export function csvDelimiterOf(head: string): string | undefined {
  return DELIMITERS.find((delimiter) =>
    parseText(head, { ...LENIENT_CSV, delimiter, to: HEADER_WITHIN, skip_records_with_error: true }).some(isHeader),
  );
}

function checkHeader(columns: string[]): string[] {
  const names = columns.map((column) => fieldOf(column) ?? column);
  const twice = names.find((name, index) => name && names.indexOf(name) !== index);
  if (twice) throw refusal(`The column "${headOf(twice, 40)}" is there twice. Rename one of them.`);
  return columns;
}

/** Each row below the header, as `{ columns, cells }`. One above it has no columns. */
export async function* csvRecords(file: string, delimiter: string): AsyncGenerator<ForeignRecord> {
  // A fault in reading ends the parser too, and so reaches the loop.
  const rows = pipeline(Readable.from(textsOf(file)), parse({ ...LENIENT_CSV, delimiter, info: true }), () => {});
  let columns: string[] | undefined;
  let hasRows = false;
  try {
    for await (const { record, info } of rows as AsyncIterable<{ record: string[]; info: Info }>) {
      const cells = record.map((cell) => cell.trim());
      hasRows ||= columns !== undefined;
      if (isHeader(cells)) columns = checkHeader(cells);
      else if (columns || cells[0]?.toLowerCase().startsWith('sep=') !== true)
        yield { place: `line ${formatCount(info.lines)}`, list: 'rows', value: { columns, cells } };
    }
  } catch (error) {
    throw error instanceof CsvError ? refusal(`The file is not valid CSV: ${headOf(error.message, 200)}.`) : error;
  }
  if (!hasRows) throw refusal('The table has no rows below its header.');
}

export const csvRow: RecordReader = {
  format: 'csv',
  recognises: (_value, list) => list === 'rows',
  read(value, place, intake) {
    const { columns, cells } = value as { columns?: string[]; cells: string[] };
    if (!columns) return intake.skip('It is above the header.', place);
    if (cells.slice(columns.length).some(Boolean))
      return intake.skip(
        'It has more cells than the header. Put quotes around a cell that holds the delimiter.',
        place,
      );
    const filled = cells.flatMap((cell, index) => (cell ? [{ column: columns[index] ?? '', index, cell }] : []));
    const fields = filled.flatMap(({ column, cell }) => (fieldOf(column) ? [[fieldOf(column), cell]] : []));
    const others = filled.filter(({ column }) => !fieldOf(column));
    for (const { index, cell } of others.filter(({ column }) => !column))
      intake.ignoreRest('', { [`column ${index + 1}, which has no name`]: cell }, []);
    const properties = Object.fromEntries(others.flatMap(({ column, cell }) => (column ? [[column, cell]] : [])));
    const item = { source: '', type: '', target: '', ...Object.fromEntries(fields), properties };
    intake.graphItem('relationships', item as Record<string, unknown>, place);
  },
};
