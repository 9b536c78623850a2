import { localDay, localTime } from '../../common/local-day';
import { DAY_MS } from '../../common/parse-time';

/** A night counts; a lunch break does not. */
const LONG_GAP_MS = 6 * 3_600_000;

let clock: Intl.DateTimeFormat | undefined;
let latest = { minute: NaN, line: '' };

function writeDateLine(now: Date): string {
  clock ??= new Intl.DateTimeFormat('en-US', { weekday: 'long', timeZoneName: 'longOffset' });
  const local = localTime(now);
  const [weekday, , offset] = clock.formatToParts(now).map((part) => part.value);
  const zone = clock.resolvedOptions().timeZone;
  return `Current date and time: ${weekday}, ${local.slice(0, 10)} ${local.slice(11, 16)} (${zone}, ${offset}).`;
}

export function dateLine(now: Date): string {
  const minute = Math.floor(now.getTime() / 60_000);
  if (minute !== latest.minute) latest = { minute, line: writeDateLine(now) };
  return latest.line;
}

/** What opens a message that came long after the one before, so that "tomorrow" in that one is not read as today's. */
export function gapMark(before: string | undefined, time: string | undefined): string {
  const gapMs = Date.parse(time ?? '') - Date.parse(before ?? '');
  if (time === undefined || !(gapMs >= LONG_GAP_MS)) return '';
  const gap = gapMs < 2 * DAY_MS ? `${Math.round(gapMs / 3_600_000)} hours` : `${Math.round(gapMs / DAY_MS)} days`;
  return `[${gap} later, on ${localDay(time)}]`;
}
