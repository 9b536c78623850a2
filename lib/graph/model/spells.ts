import type { Relationship } from './records';
import type { Source, When } from './types';
import { heldAt, holdsAt, type Stated } from './validity';
import { endOf, startOf } from './when';

function agree(a: When, b: When): boolean {
  return a.startsWith(b) || b.startsWith(a);
}

function fitsClosed(spell: Relationship, { from, to }: Stated & { to: When }, source: Source): boolean {
  const [start, given] = [heldAt({ from, to }, source.time), spell.dates.from?.value];
  if (from && given) return agree(from, given);
  // A stay that is planned does not put an end to living there.
  if (start > source.time && spell.validFrom < start) return false;
  // "I left in May" is about the job that was known, even if that was first mentioned after May.
  if (!from && source.runId !== null && !given && holdsAt(spell, source.time)) return true;
  return (
    (spell.validFrom < endOf(to) || spell.validFrom === start) && (spell.validTo === null || spell.validTo >= start)
  );
}

function fitsOpen(spell: Relationship, from: When, source: Source, rivals: Relationship[]): boolean {
  const start = startOf(from);
  if (holdsAt(spell, start) || spell.validFrom.startsWith(from) || spell.validFrom === start) return true;
  if (spell.validTo !== null && spell.validTo <= source.time) return false;
  if (spell.validFrom > source.time) return start > source.time;
  // An earlier start for what is known, unless something else held in between.
  return start < spell.validFrom && !rivals.some(({ validFrom }) => validFrom > start && validFrom < spell.validFrom);
}

/** Of the spells for which one thing held, the one that a statement is about. None, if it tells of a new one. */
export function spellMeant(
  spells: Relationship[],
  stated: Stated,
  source: Source,
  rivals: Relationship[],
): Relationship | undefined {
  const { from, to } = stated;
  return spells.findLast((spell) => {
    if (spell.dates.wrong) return false;
    if (to) return fitsClosed(spell, { ...stated, to }, source);
    return from ? fitsOpen(spell, from, source, rivals) : holdsAt(spell, source.time);
  });
}

/** A flow that repeats a fact with each day's date, or a plan for what holds already, does not move its start. */
export function keepsItsStart({ validFrom }: Relationship, from: When, { time, runId }: Source): boolean {
  return validFrom <= time && validFrom < startOf(from) && (runId === null || startOf(from) > time);
}
