import { groupOfSession, ownerOfSession } from '../../lib/common/ids';
import type { MemberView } from '../../lib/memory/browse/browse-types';
import { t } from './messages';

/** An id or a key, in quotes if a space at its edge would not be seen. */
export function exactly(name: string): string {
  return name === name.trim() ? name : `“${name}”`;
}

export function sessionLabel(sessionId: string): string {
  const [user, group] = [ownerOfSession(sessionId), groupOfSession(sessionId)];
  if (group !== null) return t('common.group', { group: exactly(group) });
  return user === undefined ? exactly(sessionId) : t('common.ownSession', { user: exactly(user) });
}

/** With the id, since two members may share a name. */
export function memberLabel({ userId, name }: MemberView): string {
  return name && name !== userId ? `${name} (${userId})` : exactly(userId);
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

export function errorText(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
