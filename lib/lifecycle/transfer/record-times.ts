import { isRecord } from '../../common/json';
import { parseTime } from '../../common/parse-time';
import { TIME } from '../../storage/record-schema';

const AS_EXPORTED = new RegExp(TIME.pattern);
const HAS_ZONE = /:\d\d(\.\d+)? ?(Z|[+-]\d\d:?\d\d)$/i;

function normalise(holder: unknown, key: string): void {
  if (!isRecord(holder) || AS_EXPORTED.test(String(holder[key])) || !HAS_ZONE.test(String(holder[key]))) return;
  try {
    holder[key] = parseTime(key, holder[key]);
  } catch {
    // The record's check names it, once the file is known to be an export.
  }
}

/** Tools such as PowerShell write a file's times anew, with another zone or precision. */
export function normaliseTimes(record: unknown): void {
  if (!isRecord(record)) return;
  for (const key of ['time', 'updatedAt']) normalise(record, key);
  for (const claim of [record.claims].flat()) normalise(isRecord(claim) && claim.source, 'time');
}
