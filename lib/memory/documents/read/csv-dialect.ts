import type { Options } from 'csv-parse';

/** In the order in which they are preferred. A comma is also common inside cells. */
export const DELIMITERS = ['\t', ';', ',', '|'];

/** CSV as spreadsheets and people write it. */
export const LENIENT_CSV: Options = {
  record_delimiter: ['\r\n', '\n', '\r'],
  relax_column_count: true,
  relax_quotes: true,
  skip_empty_lines: true,
  skip_records_with_empty_values: true,
  ltrim: true,
};
