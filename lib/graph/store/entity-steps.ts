import { batchesOf } from '../../common/batches';
import type { Claim } from '../model/records';
import type { ExportedEntity } from './export-layer';

const CLAIMS_PER_STEP = 2_000;
const NAMING: Claim['aspect'][] = ['name', 'alias', 'qualifier'];

/** The first piece has what it takes to make the entity, and to tell which one it is. */
function piecesOf(record: ExportedEntity): ExportedEntity[] {
  if (record.claims.length <= CLAIMS_PER_STEP) return [record];
  const existence = record.claims.find(({ aspect }) => aspect === 'existence');
  const leads = (claim: Omit<Claim, 'subjectId'>): boolean => claim === existence || NAMING.includes(claim.aspect);
  const others = record.claims.filter((claim) => !leads(claim));
  return [record.claims.filter(leads), ...batchesOf(others, CLAIMS_PER_STEP)].map((claims) => ({ ...record, claims }));
}

/** The records of an import, in order. One that many turns spoke of takes several steps. */
export function entitySteps(records: ExportedEntity[]): ExportedEntity[][] {
  const steps: ExportedEntity[][] = [];
  let claims = Infinity;
  for (const piece of records.flatMap(piecesOf)) {
    if (claims >= CLAIMS_PER_STEP) {
      steps.push([]);
      claims = 0;
    }
    steps.at(-1)?.push(piece);
    claims += piece.claims.length;
  }
  return steps;
}
