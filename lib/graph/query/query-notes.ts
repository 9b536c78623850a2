import { type RawBuilder, sql } from 'kysely';
import { oneOf } from '../../storage/one-of';
import type { Storage } from '../../storage/storage';
import type { Note } from '../model/records';
import { dayOf, endOf, startOf } from '../model/when';
import type { InLayer } from '../store/read-records';
import { toNote } from '../store/rows';
import { inLayers } from '../store/term-lookup';
import type { GraphQuery } from './graph-query';

/** A note of "March" is not one of 4 March, or a reminder would come every day. An instant stands for its day. */
export function datedWithin(at: string): RawBuilder<boolean> {
  if (at === 'now' || at === 'any') return sql`true`;
  const date = dayOf(at);
  return sql`case when length(time) > 10 then time >= ${startOf(date)} and time < ${endOf(date)} else time like ${`${date}%`} end`;
}

/** A page of events, the latest first: those filed under one of the `terms`, or with null all. */
export async function queryNotes(
  storage: Storage,
  layerIds: string[],
  terms: string[] | null,
  { at, limit, offset }: Pick<GraphQuery, 'at' | 'limit' | 'offset'>,
): Promise<InLayer<Note>[]> {
  const which = terms
    ? sql<boolean>`id in (select note_id from _am_note_terms where ${oneOf(storage, 'term', terms)} and ${inLayers(layerIds)})`
    : sql<boolean>`holder = '' and ${inLayers(layerIds)}`;
  const rows = await storage.db
    .selectFrom('_am_notes')
    .selectAll()
    .where(which)
    .where('ended', '<', 1)
    .where(datedWithin(at))
    .orderBy(sql`coalesce(nullif(time, ''), stated_at)`, 'desc')
    .orderBy('id')
    .limit(limit)
    .offset(offset)
    .execute();
  return rows.map((row) => ({ ...toNote(row), layer: row.layer }));
}
