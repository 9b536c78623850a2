import { AgentError } from '../../common/agent-error';
import { localDay } from '../../common/local-day';
import { parseTime } from '../../common/parse-time';
import type { When } from './types';

const CALENDAR = /^([1-9]\d{3})(?:-(\d\d)(?:-(\d\d))?)?$/;
const LAST_INSTANT = '9999-12-31T23:59:59.999Z';

export function isInstant(when: When): boolean {
  return when.length > 10;
}

export function parseWhen(place: string, value: unknown): When {
  const text = typeof value === 'string' || typeof value === 'number' ? String(value).trim() : '';
  if (!CALENDAR.test(text)) return parseTime(place, value);
  // JavaScript would read 31 February as a day in March.
  if (new Date(text).toJSON()?.startsWith(text)) return text;
  throw new AgentError('invalid-input', `${place} is "${text}", which is no date. Give a year, 2025-03 or 2025-03-04.`);
}

/** Local midnight at the start of the year, month or day, or with a `step` of 1 of the one after it. */
function midnightOf(when: When, step: 0 | 1): string {
  const parts = when.split('-').map(Number);
  const [year = 0, month = 1, day = 1] = parts.with(-1, (parts.at(-1) ?? 0) + step);
  const instant = new Date(year, month - 1, day).toISOString();
  return instant.startsWith('+') ? LAST_INSTANT : instant;
}

/** The first instant in it. */
export function startOf(when: When): string {
  return isInstant(when) ? when : midnightOf(when, 0);
}

/** The first instant after it: what holds until June holds on 30 June. */
export function endOf(when: When): string {
  return isInstant(when) ? when : midnightOf(when, 1);
}

/** An instant as its local day. A year, a month and a day stay as they are. */
export function dayOf(when: When): When {
  return isInstant(when) ? localDay(when) : when;
}

export function checkPeriod(place: string, from: When | undefined, to: When | undefined): void {
  if (!from || !to || endOf(to) > startOf(from) || to === from) return;
  throw new AgentError('invalid-input', `${place}.validTo is before its validFrom. Swap or correct them.`);
}
