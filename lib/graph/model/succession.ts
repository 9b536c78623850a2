import type { Claim, Relationship } from './records';
import { heldAt, statedIn } from './validity';
import type { When } from './types';
import { startOf } from './when';

/** A statement that something holds, as it bears on the others of its source and type. */
export interface News {
  claim: Claim;
  from?: When;
  /** The instant at which it takes over. */
  at: string;
}

/** `subject` is what the claim is about. A later correction of its start also moves the takeover. */
export function newsIn(claim: Claim, subject: Relationship): News {
  const from = statedIn(claim).from && subject.dates.from?.value;
  return { claim, from, at: from ? startOf(from) : heldAt(statedIn(claim), claim.source.time) };
}

/**
 * Above zero when the news is the later word. Two dates are compared with each other. A speaker's "since 2020" also
 * says "now", so against what has no date, the time of speaking counts.
 */
export function lead({ claim: { source }, from, at }: News, { dates, statedAt }: Relationship): number {
  const spoken = from && !dates.from && source.runId !== null && source.time > at ? source.time : at;
  const isRivalSpoken = !from && dates.from && !dates.from.manual && dates.from.time > statedAt;
  const rival = isRivalSpoken ? (dates.from?.time ?? statedAt) : statedAt;
  return Date.parse(spoken) - Date.parse(rival);
}

/** What has an end of its own replaces nothing, and is itself cut short only by what is said later. */
export function canReplace({ claim, at }: News, { dates, validTo, targetId }: Relationship): boolean {
  const { to, keeps = [] } = statedIn(claim);
  if (to || keeps.includes(targetId) || (validTo !== null && validTo <= at)) return false;
  return !dates.to || dates.to.time < claim.source.time;
}
