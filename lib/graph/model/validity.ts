import { isRecord, type Json } from '../../common/json';
import type { Claim, Dates, Held, Relationship } from './records';
import type { When } from './types';
import { endOf, startOf } from './when';

/** The `validTo` of what was never true. It sorts before every instant. */
export const NEVER = '0';

/** What one source said of a relationship: the value of its `existence` claim. */
export interface Stated {
  additional: boolean;
  from?: When;
  to?: When;
  /** When the same source first said it, if it has changed the dates since. */
  since?: string;
  /** The ids of places that hold its target or lie in it. It does not replace those. */
  keeps?: string[];
}

export function statedIn({ value }: Pick<Claim, 'value'>): Stated {
  return isRecord(value) ? (value as unknown as Stated) : { additional: value === true };
}

/** Most statements have no dates, and are stored as a bare boolean. */
export function statedValue({ additional, ...rest }: Stated): Json {
  const given = Object.entries(rest).filter(([, value]) => value !== undefined && value.length > 0);
  return given.length === 0 ? additional : { additional, ...Object.fromEntries(given) };
}

/** The instant at which a statement made at `time` says that the relationship holds. */
export function heldAt({ from, to }: Pick<Stated, 'from' | 'to'>, time: string): string {
  if (from) return startOf(from);
  return to && startOf(to) < time ? startOf(to) : time;
}

/** Someone who gives this month or this year as the end has usually left already. A flow means all of it. */
function lastOf({ value, time, manual }: Held<When>): string {
  const isOver = !manual && value.length <= 'yyyy-mm'.length && startOf(value) <= time && time < endOf(value);
  return isOver ? time : endOf(value);
}

function endIn({ to, ending }: Dates): Dates['ending'] {
  const planned = to && { at: lastOf(to), shown: to.value };
  return planned && (!ending || planned.at <= ending.at) ? planned : ending;
}

/** The instants between which a relationship with these dates holds. */
export function boundsOf(dates: Dates): Pick<Relationship, 'validFrom' | 'validTo'> {
  const end = endIn(dates);
  const unknownStart = end && startOf(end.shown) < dates.since ? startOf(end.shown) : dates.since;
  return {
    validFrom: dates.from ? startOf(dates.from.value) : unknownStart,
    validTo: dates.wrong ? NEVER : (end?.at ?? null),
  };
}

/** The period as it was given. Where no start was, it is the time of the first mention. */
export function periodOf({ dates, validFrom }: Pick<Relationship, 'dates' | 'validFrom'>): {
  validFrom: When;
  validTo: When | null;
} {
  const validTo = endIn(dates)?.shown ?? null;
  const unknownStart = validTo && startOf(validTo) === validFrom ? validTo : validFrom;
  return { validFrom: dates.from?.value ?? unknownStart, validTo };
}

export function holdsAt({ validFrom, validTo }: Pick<Relationship, 'validFrom' | 'validTo'>, time: string): boolean {
  return validFrom <= time && (validTo === null || validTo > time);
}

export type Status = 'current' | 'ended' | 'future';

/** What has no given start is never future: its first mention may come from a clock that runs ahead. */
export function statusAt({ dates, validFrom, validTo }: Relationship, time: string): Status {
  if (validTo !== null && validTo <= time) return 'ended';
  return validFrom > time && dates.from !== null ? 'future' : 'current';
}

/** The time at which "now" is read. Flows that merge very fast get times a little ahead of the clock. */
export function now(): string {
  return new Date(Date.now() + 1_000).toISOString();
}
