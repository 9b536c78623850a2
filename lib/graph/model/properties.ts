import { compareText } from '../../common/collections';
import type { Claim, EarlierValue, Held, Property } from './records';

const EARLIER_VALUES = 3;
/** A longer value is a document, and its drafts would only fill the prompt. */
const EARLIER_VALUE_CHARS = 200;

export function heldBy<Value>({ source }: Claim, value: Value): Held<Value> {
  return { value, time: source.time, manual: source.runId === null };
}

/** What a person entered goes before what was extracted; between equals, the newer wins. */
export function prevailing<Kind extends Held<unknown>>(held: Kind | null | undefined, next: Kind): Kind {
  return held && (held.manual === next.manual ? held.time > next.time : held.manual) ? held : next;
}

/** The latest distinct values from before `now`, newest first. */
export function valuesBefore(now: EarlierValue, candidates: EarlierValue[]): EarlierValue[] {
  const seen = new Set([JSON.stringify(now.value)]);
  return candidates
    .filter(({ time }) => time < now.time)
    .sort((a, b) => compareText(b.time, a.time))
    .filter(({ value }) => {
      const text = JSON.stringify(value);
      return text.length <= EARLIER_VALUE_CHARS && !seen.has(text) && seen.add(text);
    })
    .slice(0, EARLIER_VALUES)
    .map(({ value, time }) => ({ value, time }));
}

function withEarlier({ earlier: _earlier, ...property }: Property, candidates: EarlierValue[]): Property {
  const earlier = valuesBefore(property, candidates);
  return earlier.length > 0 ? { ...property, earlier } : property;
}

/** For a claim of the aspect `property`, `removal` or `earlier`. */
export function propertiesAfter(properties: Property[], claim: Claim): Property[] {
  const held = properties.find(({ key }) => key === claim.name);
  if (claim.aspect === 'earlier') {
    const candidates = [...(held?.earlier ?? []), ...(claim.value as unknown as EarlierValue[])];
    return properties.map((property) => (property === held ? withEarlier(property, candidates) : property));
  }
  const next: Property = { key: claim.name, ...heldBy(claim, claim.value) };
  if (claim.aspect === 'removal') next.removed = true;
  const winner = prevailing(held, next);
  const losers = [held, next].flatMap((property) => (property && !property.removed ? property : []));
  const folded = withEarlier(winner, [...(held?.earlier ?? []), ...losers]);
  return [...properties.filter((other) => other !== held), folded].sort((a, b) => compareText(a.key, b.key));
}
