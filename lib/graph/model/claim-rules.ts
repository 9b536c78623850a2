import { compareText } from '../../common/collections';
import { nameKey } from './names';
import type { Claim, Entity, Held, Property, Relationship } from './records';

function heldBy<Value>({ source }: Claim, value: Value): Held<Value> {
  return { value, time: source.time, manual: source.runId === null };
}

function later(a: string, b: string): string {
  return a > b ? a : b;
}

/** What a person entered goes before what was extracted; between equals, the newer wins. */
function withProperty(properties: Property[], claim: Claim): Property[] {
  const next = { key: claim.name, ...heldBy(claim, claim.value) };
  const held = properties.find(({ key }) => key === next.key);
  if (held && (held.manual === next.manual ? held.time > next.time : held.manual)) return properties;
  return [...properties.filter((other) => other !== held), next].sort((a, b) => compareText(a.key, b.key));
}

/** The first extracted type stays, because models vary from turn to turn. Only a person changes it. */
function withType(held: Entity['type'], claim: Claim): Entity['type'] {
  const next = heldBy(claim, String(claim.value));
  if (!held) return next;
  if (held.manual !== next.manual) return next.manual ? next : held;
  return (next.manual ? next.time >= held.time : next.time < held.time) ? next : held;
}

export function entityAfter(entity: Entity, claim: Claim): Entity {
  switch (claim.aspect) {
    case 'type':
      return { ...entity, type: withType(entity.type, claim) };
    case 'property':
      return { ...entity, properties: withProperty(entity.properties, claim) };
    case 'alias': {
      const known = [entity.name, ...entity.aliases].some((name) => nameKey(name) === nameKey(claim.name));
      return known ? entity : { ...entity, aliases: [...entity.aliases, claim.name].sort(compareText) };
    }
    default:
      return { ...entity, statedAt: later(entity.statedAt, claim.source.time) };
  }
}

export function relationshipAfter(relationship: Relationship, claim: Claim): Relationship {
  const { time } = claim.source;
  const { validFrom, validTo, statedAt } = relationship;
  if (claim.aspect === 'property') return { ...relationship, properties: withProperty(relationship.properties, claim) };
  if (claim.aspect === 'ending')
    return { ...relationship, validTo: validTo !== null && validTo < time ? validTo : time };
  return {
    ...relationship,
    validFrom: validFrom && validFrom < time ? validFrom : time,
    statedAt: later(statedAt, time),
  };
}

export function inTimeOrder(claims: Claim[]): Claim[] {
  return claims.toSorted((a, b) => compareText(a.source.time, b.source.time));
}

/** The entity as these claims alone would have made it. */
export function entityFrom(identity: Pick<Entity, 'id' | 'name' | 'speakerId'>, claims: Claim[]): Entity {
  const { id, name, speakerId } = identity;
  const blank: Entity = { id, name, speakerId, type: null, aliases: [], properties: [], statedAt: '' };
  return inTimeOrder(claims).reduce(entityAfter, blank);
}

export function relationshipFrom(
  identity: Pick<Relationship, 'id' | 'sourceId' | 'type' | 'targetId'>,
  claims: Claim[],
): Relationship {
  const { id, sourceId, type, targetId } = identity;
  const blank: Relationship = {
    id,
    sourceId,
    type,
    targetId,
    properties: [],
    validFrom: '',
    validTo: null,
    statedAt: '',
  };
  return inTimeOrder(claims).reduce(relationshipAfter, blank);
}

/** The name if one of these claims uses it, else the first that they do use. */
export function nameFrom(name: string, claims: Claim[]): string {
  const spellings = inTimeOrder(claims).flatMap(({ aspect, value }) => (aspect === 'existence' ? String(value) : []));
  return spellings.some((spelling) => nameKey(spelling) === nameKey(name)) ? name : (spellings[0] ?? name);
}
