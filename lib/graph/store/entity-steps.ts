import { groupBy } from '../../common/collections';
import { originOf } from '../model/records';
import type { ExportedEntity } from './export-layer';

const CLAIMS_PER_STEP = 2_000;
/** Each piece reads all but the plain mentions again. Pieces grow with those, or the time would grow by the square. */
const REREAD_PER_CLAIM = 5;

/** Joins neighbours until they have `size` claims. */
function inSteps<Item>(items: Item[], size: number, claimsIn: (item: Item) => number): Item[][] {
  const steps: Item[][] = [];
  let claims = Infinity;
  for (const item of items) {
    if (claims >= size) {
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
  const reread = claims.filter(({ aspect }) => aspect !== 'existence' && aspect !== 'type').length;
  const size = Math.max(CLAIMS_PER_STEP, reread / REREAD_PER_CLAIM);
  const steps = inSteps([lead, ...others.values()], size, ({ length }) => length);
  return steps.map((step) => ({ ...record, claims: step.flat() }));
}

/** The records of an import, in order. One that many turns spoke of takes several steps. */
export function entitySteps(records: ExportedEntity[]): ExportedEntity[][] {
  return inSteps(records.flatMap(piecesOf), CLAIMS_PER_STEP, ({ claims }) => claims.length);
}
