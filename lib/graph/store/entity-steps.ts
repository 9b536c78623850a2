import { groupBy } from '../../common/collections';
import { originOf } from '../model/records';
import type { ExportedEntity } from './export-layer';

const CLAIMS_PER_STEP = 2_000;

/** Joins neighbours until they have a step's worth of claims. */
function inSteps<Item>(items: Item[], claimsIn: (item: Item) => number): Item[][] {
  const steps: Item[][] = [];
  let claims = Infinity;
  for (const item of items) {
    if (claims >= CLAIMS_PER_STEP) {
      steps.push([]);
      claims = 0;
    }
    steps.at(-1)?.push(item);
    claims += claimsIn(item);
  }
  return steps;
}

/**
 * What one source said stays together, so forgetting another between two steps takes none of it. The first piece has
 * what it takes to make the entity under its last name.
 */
function piecesOf(record: ExportedEntity): ExportedEntity[] {
  const { claims } = record;
  if (claims.length <= CLAIMS_PER_STEP) return [record];
  const existence = claims.find(({ aspect }) => aspect === 'existence');
  const needed = claims.filter((claim) => claim === existence || claim.aspect === 'name');
  const leading = new Set(needed.map(({ source }) => originOf(source)));
  const lead = claims.filter(({ source }) => leading.has(originOf(source)));
  const others = groupBy(claims, ({ source }) => originOf(source));
  for (const origin of leading) others.delete(origin);
  return inSteps([lead, ...others.values()], ({ length }) => length).map((step) => ({
    ...record,
    claims: step.flat(),
  }));
}

/** The records of an import, in order. One that many turns spoke of takes several steps. */
export function entitySteps(records: ExportedEntity[]): ExportedEntity[][] {
  return inSteps(records.flatMap(piecesOf), ({ claims }) => claims.length);
}
