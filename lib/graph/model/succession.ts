import { compareText } from '../../common/collections';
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
export function lead(news: News, { dates, statedAt }: Relationship): number {
  const isRivalSpoken = !news.from && dates.from && !dates.from.manual && dates.from.time > statedAt;
  const rival = isRivalSpoken ? (dates.from?.time ?? statedAt) : statedAt;
  return compareText(dates.from ? news.at : spokenAt(news), rival);
}

/** The latest instant that the news can count for. */
export function spokenAt({ claim: { source }, from, at }: News): string {
  return from && source.runId !== null && source.time > at ? source.time : at;
}

/** False when no news of `other` can lead, which spares reading the claims of a long history. */
export function mayLead(other: Relationship, { dates, statedAt }: Relationship): boolean {
  return other.statedAt > statedAt || other.validFrom > statedAt || (other.dates.from !== null && !dates.from);
}

/** What has an end of its own replaces nothing, and is itself cut short only by what is said later. */
export function canReplace({ claim, at }: News, { dates, validTo, targetId }: Relationship): boolean {
  const { to, keeps = [] } = statedIn(claim);
  if (to || keeps.includes(targetId) || (validTo !== null && validTo <= at)) return false;
  return !dates.to || dates.to.time < claim.source.time;
}
