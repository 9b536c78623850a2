import { casual, type ParsedResult } from 'chrono-node/en';
import { DAY_MS } from '../../common/parse-time';
import { headOf } from '../../common/text';
import { dayTerm } from './index-keys';

const QUERY_CHARS = 500;
const MAX_DAYS = 45;
/** People tell of a thing some days after it happened. The day before allows for time zones. */
const SLACK_DAYS = { before: 1, after: 4 };

/** The days that a question names. */
export interface Period {
  dayTerms: string[];
  includes(time: string): boolean;
}

function namesDays({ text, start }: ParsedResult): boolean {
  const isDated = start.isCertain('month') || start.isCertain('weekday') || /week/i.test(text);
  return isDated && !/^(now|may|sat|sun|mar|march)$/.test(text.replace(/^Now$/, 'now'));
}

function spanOf({ text, start, end }: ParsedResult, now: Date): [from: number, to: number] {
  const time = start.date().getTime();
  if (end) return [time, end.date().getTime()];
  if (/week/i.test(text)) return [time - 3 * DAY_MS, time + 3 * DAY_MS];
  if (start.isCertain('day')) return [time, time];
  if (start.isCertain('weekday'))
    return time > now.getTime() + DAY_MS ? [time - 7 * DAY_MS, time - 7 * DAY_MS] : [time, time];
  const [year, month] = [start.date().getFullYear(), start.date().getMonth()];
  return [Date.UTC(year, month, 1), Date.UTC(year, month + 1, 0)];
}

/** English only, but for dates in digits. With no year, the same days of every year count. */
export function periodIn(query: string, now = new Date()): Period | null {
  const head = headOf(query, QUERY_CHARS);
  const found = /[a-z\d]/i.test(head) && casual.parse(head, now).find(namesDays);
  if (!found) return null;
  const [from, to] = spanOf(found, now);
  const count = Math.round((to - from) / DAY_MS) + 1 + SLACK_DAYS.before + SLACK_DAYS.after;
  if (!(count <= MAX_DAYS)) return null;
  const days = Array.from({ length: count }, (_, day) =>
    new Date(from + (day - SLACK_DAYS.before) * DAY_MS).toISOString(),
  );
  const anyYear = !found.start.isCertain('year') && found.start.isCertain('month');
  const dayOf = anyYear ? dayTerm : (time: string): string => time.slice(0, 10);
  const wanted = new Set(days.map(dayOf));
  return { dayTerms: days.map(dayTerm), includes: (time) => wanted.has(dayOf(time)) };
}
