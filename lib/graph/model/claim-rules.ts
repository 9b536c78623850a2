import { compareText } from '../../common/collections';
import { bareName, nameKey } from './names';
import { heldBy, prevailing, propertiesAfter } from './properties';
import { type Claim, type Dates, type Entity, PROPERTY_ASPECTS, type Relationship } from './records';
import { boundsOf, heldAt, statedIn } from './validity';
import { endOf, startOf } from './when';

function later(a: string, b: string): string {
  return a > b ? a : b;
}

/** The first extracted type stays, because models vary from turn to turn. Only a person changes it. */
function withType(held: Entity['type'], claim: Claim): Entity['type'] {
  const next = heldBy(claim, String(claim.value));
  if (!held) return next;
  if (held.manual !== next.manual) return next.manual ? next : held;
  return (next.manual ? next.time >= held.time : next.time < held.time) ? next : held;
}

function withAlias(entity: Entity, alias: string): Entity {
  const known = [entity.name, ...entity.aliases].some((name) => nameKey(name) === nameKey(alias));
  return known ? entity : { ...entity, aliases: [...entity.aliases, alias].sort(compareText) };
}

function withQualifier(entity: Entity, qualifier: string | null): Entity {
  return { ...entity, qualifier: bareName(entity.name, qualifier) === entity.name ? null : qualifier };
}

/** The name that loses, old or new, becomes an alias. */
function renamed(entity: Entity, claim: Claim): Entity {
  const given = prevailing(entity.renamed, heldBy(claim, String(claim.value)));
  const aliases = entity.aliases.filter((alias) => nameKey(alias) !== nameKey(given.value));
  const named = withQualifier({ ...entity, name: given.value, renamed: given, aliases }, entity.qualifier);
  return [entity.name, String(claim.value)].reduce(withAlias, named);
}

export function entityAfter(entity: Entity, claim: Claim): Entity {
  if (PROPERTY_ASPECTS.includes(claim.aspect))
    return { ...entity, properties: propertiesAfter(entity.properties, claim) };
  switch (claim.aspect) {
    case 'type':
      return { ...entity, type: withType(entity.type, claim) };
    case 'alias':
      return withAlias(entity, claim.name);
    case 'name':
      return renamed(entity, claim);
    case 'qualifier':
      return entity.qualifier ? entity : withQualifier(entity, String(claim.value));
    default:
      return { ...entity, statedAt: later(entity.statedAt, claim.source.time) };
  }
}

/** A successor takes over as its date begins. A retraction's date counts whole, but not past its own time. */
function endingIn({ name: when, value, source: { time } }: Claim): NonNullable<Dates['ending']> {
  if (!when) return { at: time, shown: time };
  if (value === 'replaced') return { at: startOf(when), shown: when };
  return { at: startOf(when) <= time && time < endOf(when) ? time : endOf(when), shown: when };
}

function datesAfter(dates: Dates, claim: Claim): Dates {
  if (claim.aspect === 'ending') {
    if (claim.value === 'wrong') return { ...dates, wrong: true };
    const ending = endingIn(claim);
    return dates.ending && dates.ending.at <= ending.at ? dates : { ...dates, ending };
  }
  const stated = statedIn(claim);
  const [since = ''] = [dates.since, stated.since ?? '', heldAt(stated, claim.source.time)].filter(Boolean).sort();
  const from = stated.from ? prevailing(dates.from, heldBy(claim, stated.from)) : dates.from;
  const to = stated.to ? prevailing(dates.to, heldBy(claim, stated.to)) : dates.to;
  return { ...dates, since, from, to };
}

export function relationshipAfter(relationship: Relationship, claim: Claim): Relationship {
  if (PROPERTY_ASPECTS.includes(claim.aspect)) {
    return { ...relationship, properties: propertiesAfter(relationship.properties, claim) };
  }
  const dates = datesAfter(relationship.dates, claim);
  const held = claim.aspect === 'existence' ? heldAt(statedIn(claim), claim.source.time) : '';
  return { ...relationship, dates, ...boundsOf(dates), statedAt: later(relationship.statedAt, held) };
}

export function inTimeOrder(claims: Claim[]): Claim[] {
  return claims.toSorted((a, b) => compareText(a.source.time, b.source.time));
}

/** Earlier values come last, when the property that they belong to is there. */
function inFoldingOrder(claims: Claim[]): Claim[] {
  return inTimeOrder(claims).sort((a, b) => Number(a.aspect === 'earlier') - Number(b.aspect === 'earlier'));
}

export type EntityIdentity = Pick<Entity, 'id' | 'name' | 'speakerId'>;
export type RelationshipIdentity = Pick<Relationship, 'id' | 'sourceId' | 'type' | 'targetId' | 'key'>;

/** The entity as these claims alone would have made it. */
export function entityFrom({ id, name, speakerId }: EntityIdentity, claims: Claim[]): Entity {
  const blank = { type: null, qualifier: null, renamed: null, aliases: [], properties: [], statedAt: '' };
  const ordered = inFoldingOrder(claims);
  // Names first, because a qualifier counts only if the final name has it.
  const isName = ({ aspect }: Claim): boolean => aspect === 'name';
  return [...ordered.filter(isName), ...ordered.filter((claim) => !isName(claim))].reduce<Entity>(entityAfter, {
    id,
    name,
    speakerId,
    ...blank,
  });
}

export function relationshipFrom(
  { id, sourceId, type, targetId, key }: RelationshipIdentity,
  claims: Claim[],
): Relationship {
  const dates = { since: '', from: null, to: null, ending: null, wrong: false };
  const blank = { properties: [], dates, validFrom: '', validTo: null, statedAt: '' };
  return inFoldingOrder(claims).reduce<Relationship>(relationshipAfter, {
    id,
    sourceId,
    type,
    targetId,
    key,
    ...blank,
  });
}

/** The name if one of these claims uses it, else the first that they do use. */
export function nameFrom(name: string, claims: Claim[]): string {
  const spellings = inTimeOrder(claims).flatMap(({ aspect, value }) =>
    aspect === 'existence' || aspect === 'name' ? String(value) : [],
  );
  return spellings.some((spelling) => nameKey(spelling) === nameKey(name)) ? name : (spellings[0] ?? name);
}
