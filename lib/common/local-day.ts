import { memoized } from './memoized';

/** As "2026-03-04T17:30:00.000", in the machine's zone, which is also that of the prompt's date line. */
export function localTime(time: Date | string): string {
  const date = new Date(time);
  return new Date(date.getTime() - date.getTimezoneOffset() * 60_000).toISOString().slice(0, -1);
}

function padded(value: number, digits: number): string {
  return String(value).padStart(digits, '0');
}

function dayOfDate(date: Date): string {
  return `${padded(date.getFullYear(), 4)}-${padded(date.getMonth() + 1, 2)}-${padded(date.getDate(), 2)}`;
}

/** Every line of a prompt's blocks has a day, and many come again in the next turn. */
const dayOfInstant = memoized(2_000, (time) => dayOfDate(new Date(time)));

export function localDay(time: Date | string): string {
  return typeof time === 'string' ? dayOfInstant(time) : dayOfDate(time);
}
