import type { When } from '../../lib/graph/model/types';
import type { RelationshipSummary } from '../../lib/graph/view/view-types';
import { t } from './text';

/** What the picture shows: "now", "any" time, or a day such as "2026-03-04". */
export type Moment = string;

const CALENDAR = /^[1-9]\d{3}(-\d\d){0,2}$/;
const INSTANT = /^[1-9]\d{3}-\d\d-\d\d[T ]\d\d:\d\d/;

export function dayIn(moment: Moment): string | undefined {
  return CALENDAR.test(moment) ? moment : undefined;
}

/** An instant as its local day. A year, a month and a day stay as they are. */
export function dayOf(when: When): When {
  if (CALENDAR.test(when)) return when;
  const date = new Date(when);
  return new Date(date.getTime() - date.getTimezoneOffset() * 60_000).toISOString().slice(0, 10);
}

export function today(): string {
  return dayOf(new Date().toISOString());
}

/** Whether all of `a` lies before `b`, so 2012 is not before June 2012. */
export function isBefore(a: When, b: When): boolean {
  const [first, second] = [dayOf(a), dayOf(b)];
  return first.slice(0, second.length) < second.slice(0, first.length);
}

/** As precise as it was given. No zone moves a year, a month or a day. */
export function whenText(when: When): string {
  const date = new Date(when);
  if (!CALENDAR.test(when)) return date.toLocaleString(undefined, { dateStyle: 'medium', timeStyle: 'short' });
  const [, month, day] = when.split('-');
  const parts = { year: 'numeric', month: month ? 'short' : undefined, day: day ? 'numeric' : undefined } as const;
  return date.toLocaleDateString(undefined, { ...parts, timeZone: 'UTC' });
}

/** Empty when no date is known. */
export function periodText({ validFrom, validTo, hasStart, status }: RelationshipSummary): string {
  const [from, to] = [hasStart && whenText(dayOf(validFrom)), validTo && whenText(dayOf(validTo))];
  if (from && to) return t('time.range', { from, to });
  if (from) return t(status === 'future' ? 'time.from' : 'time.since', { from });
  return to ? t('time.until', { to }) : '';
}

export function isShownAt({ validFrom, validTo, status }: RelationshipSummary, moment: Moment): boolean {
  const day = dayIn(moment);
  if (!day) return moment === 'any' || status === 'current';
  return !isBefore(day, validFrom) && !(validTo && isBefore(validTo, day));
}

export function isWhen(text: string): boolean {
  if (!CALENDAR.test(text) && !(INSTANT.test(text) && Date.parse(text))) return false;
  // JavaScript would read 31 February as a day in March.
  const date = text.slice(0, 10);
  return new Date(date).toJSON()?.startsWith(date) ?? false;
}

/** A form's date, or null for a blank. Throws with the field's name. */
export function typedWhen(field: string, typed: string): When | null {
  const text = typed.trim();
  if (text && !isWhen(text)) throw new Error(t('problem.date', { field, text }));
  return text || null;
}
