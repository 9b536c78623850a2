// Every turn that speaks of a subject adds to its claims, so a speaker or a hub comes to have tens of thousands.
import { type RawBuilder, sql } from 'kysely';
import { distinct, groupBy } from '../../common/collections';
import type { ClaimRow } from '../../storage/graph-tables';
import { oneOf } from '../../storage/one-of';
import { type Claim, originOf } from '../model/records';
import type { GraphDraft } from './graph-draft';

export const MANY_CLAIMS = 1_000;

/** Of the mentions with one value, an entity depends on the first and the last alone, in whichever order they come. */
const MENTIONS: Claim['aspect'][] = ['existence', 'type'];

export const IS_MENTION = sql<boolean>`aspect in (${sql.join(MENTIONS)}) and run_id is not null`;

export function isMention({ aspect, source }: Pick<Claim, 'aspect' | 'source'>): boolean {
  return MENTIONS.includes(aspect) && source.runId !== null;
}

/**
 * Where many claims are to go, deletes a step's worth of repeats, and says whether it did. One of each kind stays, by
 * which a later step finds the subject and folds it anew.
 */
export async function dropRepeats(
  { storage, tx }: GraphDraft,
  subjectIds: string[],
  isWithdrawn: RawBuilder<boolean>,
): Promise<boolean> {
  const repeatable = sql`${isWithdrawn} and aspect <> 'ending'`;
  const { rows } = await sql<Pick<ClaimRow, 'subject_id' | 'aspect' | 'user_id' | 'origin'>>`
    select subject_id, aspect, user_id, origin from _am_claims
    where ${oneOf(storage, 'subject_id', subjectIds)} and ${repeatable} limit ${MANY_CLAIMS}`.execute(tx);
  if (rows.length < MANY_CLAIMS) return false;
  let hasDropped = false;
  for (const [kept, ...others] of groupBy(rows, (row) => `${row.subject_id} ${row.aspect} ${row.user_id}`).values()) {
    const origins = others.map(({ origin }) => origin).filter((origin) => origin !== kept?.origin);
    if (!kept || origins.length === 0) continue;
    await sql`delete from _am_claims where subject_id = ${kept.subject_id} and ${oneOf(storage, 'origin', origins)}
      and aspect = ${kept.aspect} and ${repeatable}`.execute(tx);
    hasDropped = true;
  }
  return hasDropped;
}

/** Loads the subjects' claims. Of an entity's many mentions, only the `wanted` and enough others to fold it as all would. */
export async function loadTellingClaims(
  draft: GraphDraft,
  subjectIds: string[],
  wanted: RawBuilder<boolean>,
): Promise<void> {
  const { storage, tx } = draft;
  const entityIds = subjectIds.filter((id) => draft.entities.get(id));
  const { rows } = await sql<{ id: string }>`select subject_id as id from _am_claims
    where ${oneOf(storage, 'subject_id', entityIds)} group by subject_id having count(*) > ${MANY_CLAIMS}`.execute(tx);
  const busy = new Set(rows.map(({ id }) => id));
  await draft.loadClaims(subjectIds.filter((id) => !busy.has(id)));
  const isSpare = sql`${IS_MENTION} and (${wanted}) is not true`;
  for (const id of busy) {
    // The speaker's own are apart, since they decide whether the entity is still that user.
    const spans = await sql<{ earliest: string; latest: string }>`
      select min(time) as earliest, max(time) as latest from _am_claims where subject_id = ${id} and ${isSpare}
      group by aspect, value, user_id = ${draft.entities.get(id)?.speakerId ?? ''}`.execute(tx);
    const times = spans.rows.flatMap(({ earliest, latest }) => [earliest, latest]);
    await draft.loadClaimsWhere(sql`subject_id = ${id} and (not (${isSpare}) or ${oneOf(storage, 'time', times)})`);
  }
}

export function isFromSourcesOf({ storage }: GraphDraft, claims: Pick<Claim, 'source'>[]): RawBuilder<boolean> {
  return oneOf(storage, 'origin', distinct(claims.map(({ source }) => originOf(source))));
}
