import { t } from './messages';

const OWN_SESSION = /^~user:/;

export function sessionLabel(sessionId: string): string {
  return OWN_SESSION.test(sessionId) ? t('common.ownSession', { user: sessionId.replace(OWN_SESSION, '') }) : sessionId;
}

/** The time of day for today, else the date as well. */
export function shortTime(time: string): string {
  if (!time) return '';
  const date = new Date(time);
  const isToday = date.toDateString() === new Date().toDateString();
  return date.toLocaleString(undefined, { dateStyle: isToday ? undefined : 'short', timeStyle: 'short' });
}

export function duration(milliseconds: number): string {
  return milliseconds < 1000 ? `${Math.round(milliseconds)} ms` : `${(milliseconds / 1000).toFixed(1)} s`;
}

export function asJson(value: unknown): string {
  return JSON.stringify(value, null, 2);
}

/** Joins the parts that are there. */
export function dotted(...parts: unknown[]): string {
  return parts.filter(Boolean).join(' · ');
}
