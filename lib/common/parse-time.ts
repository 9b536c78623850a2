import { isDate } from 'node:util/types';
import { AgentError } from './agent-error';

export const DAY_MS = 86_400_000;

const ISO_TIME = /^(\d{4}-\d\d-\d\d)(?:[T ]\d\d:\d\d(?::\d\d(?:\.\d+)?)? ?(?:Z|[+-]\d\d:?\d\d)?)?$/i;
/** Below this, a number is before March 1973 as milliseconds, and far more likely to be seconds. */
const LEAST_MILLISECONDS = 1e11;
const YEAR_10000 = Date.UTC(10_000, 0);

export function looksLikeTime(value: unknown): boolean {
  return typeof value !== 'string' || ISO_TIME.test(value.trim());
}

function millisecondsOf(value: unknown): number {
  if (isDate(value)) return value.getTime();
  if (typeof value === 'number') return value;
  const text = String(value).trim();
  const day = ISO_TIME.exec(text)?.[1];
  // JavaScript would read 31 February as a day in March.
  return day && new Date(day).toJSON()?.startsWith(day)
    ? Date.parse(text.replace(/ (?=[Z+-])/i, '').replace(' ', 'T'))
    : NaN;
}

/** An ISO 8601 time, a Date or milliseconds since 1970, as ISO text in UTC. A time with no zone is local. */
export function parseTime(place: string, value: unknown): string {
  const given = typeof value === 'string' && /^\d{9,}$/.test(value.trim()) ? Number(value) : value;
  if (typeof given === 'number' && given < LEAST_MILLISECONDS) {
    throw new AgentError(
      'invalid-input',
      `${place} is ${given}, which looks like seconds. Give milliseconds, or an ISO 8601 time.`,
    );
  }
  const time = millisecondsOf(given);
  if (time >= 0 && time < YEAR_10000) return new Date(time).toISOString();
  throw new AgentError(
    'invalid-input',
    `${place} is "${String(value).slice(0, 40)}", which is no clear time. Give ISO 8601, such as 2025-03-04T17:30:00Z, or milliseconds.`,
  );
}
