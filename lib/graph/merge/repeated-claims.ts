// Every turn that speaks of a subject adds to its claims, so a speaker or a hub comes to have tens of thousands.
import { type RawBuilder, sql } from 'kysely';
import { distinct, groupBy } from '../../common/collections';
import type { ClaimRow } from '../../storage/graph-tables';
import { oneOf } from '../../storage/one-of';
import { type Claim, originOf } from '../model/records';
import type { GraphDraft } from './graph-draft';

const MANY_CLAIMS = 1_000;

/** Of an entity's mentions with one value, only the first and the last bear on what it is. */
const IS_MENTION = sql<boolean>`aspect in ('existence', 'type') and run_id is not null`;

type Mention = Pick<ClaimRow, 'subject_id' | 'aspect' | 'value' | 'user_id' | 'origin' | 'time'>;

/**
 * Where many claims are to go, deletes a step's worth of mentions that lie between two alike, and says whether it did.
 * So no entity changes, and whatever comes before the next step finds each as its claims say.
 */
export async function dropRepeats(
  { storage, tx }: GraphDraft,
  subjectIds: string[],
  isToGo: RawBuilder<boolean>,
): Promise<boolean> {
  const { rows } = await sql<Mention>`select subject_id, aspect, value, user_id, origin, time from _am_claims
    where subject_id in (select id from _am_entities where ${oneOf(storage, 'id', subjectIds)})
    and ${IS_MENTION} and ${isToGo} order by subject_id, origin limit ${MANY_CLAIMS}`.execute(tx);
  if (rows.length < MANY_CLAIMS) return false;
  const kinds = groupBy(rows, (row) => JSON.stringify([row.subject_id, row.aspect, row.value, row.user_id]));
  let hasDropped = false;
  for (const alike of kinds.values()) {
    const times = alike.map(({ time }) => time).sort();
    const between = alike.filter(({ time }) => time !== times[0] && time !== times.at(-1));
    if (!between[0]) continue;
    const origins = between.map(({ origin }) => origin);
    await sql`delete from _am_claims where subject_id = ${between[0].subject_id} and aspect = ${between[0].aspect}
      and ${oneOf(storage, 'origin', origins)}`.execute(tx);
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
