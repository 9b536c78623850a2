import { sql } from 'kysely';
import { anyColumnContains } from '../../storage/contains-text';
import { oneOf } from '../../storage/one-of';
import type { Storage } from '../../storage/storage';
import { layerIdOf } from '../model/records';
import type { GraphRef, NoteItem } from '../model/types';
import { datedWithin } from '../query/query-notes';
import { noteTermsOf } from '../select/find-notes';
import { readEntities, readNotes } from '../store/read-records';
import { toNote } from '../store/rows';
import { listedNote } from './read-graph';
import { type DetailRequest, sourcesOf } from './view-details';
import type { NoteDetail, NoteList } from './view-types';

const NOTES_PER_PAGE = 30;

export interface NoteFilter {
  graph: GraphRef;
  kind?: NoteItem['kind'];
  text: string;
  /** The id of the entity that they are about. */
  entityId?: string;
  /** A year, a month or a day in which they are dated. */
  at?: string;
  page: number;
}

/** Events and standing wishes, the latest first. */
export async function listNotes(
  storage: Storage,
  { graph, kind, text, entityId, at = 'any', page }: NoteFilter,
): Promise<NoteList> {
  const layer = layerIdOf(graph);
  const terms = (await readEntities(storage, entityId ? [entityId] : [])).flatMap(noteTermsOf);
  const about = storage.db
    .selectFrom('_am_note_terms')
    .select('note_id')
    .where('layer', '=', layer)
    .where(oneOf(storage, 'term', terms));
  const found = storage.db
    .selectFrom('_am_notes')
    .where((eb) => eb.and({ layer, ended: 0, ...(kind && { kind }) }))
    .where(anyColumnContains(['text'], text))
    .where(datedWithin(at))
    .$if(entityId !== undefined, (query) => query.where('id', 'in', about));
  const { total } = await found.select((eb) => eb.fn.countAll<number>().as('total')).executeTakeFirstOrThrow();
  const ordered = found
    .selectAll()
    .orderBy(sql`coalesce(nullif(time, ''), stated_at)`, 'desc')
    .orderBy('id');
  const rows = await ordered
    .limit(NOTES_PER_PAGE)
    .offset(page * NOTES_PER_PAGE)
    .execute();
  return { notes: rows.map(toNote).map(listedNote), total };
}

export async function noteDetail(
  storage: Storage,
  { graph, id, sourcePage }: DetailRequest,
): Promise<NoteDetail | null> {
  const [note] = await readNotes(storage, [id]);
  if (note?.layer !== layerIdOf(graph)) return null;
  return { ...listedNote(note), ...(await sourcesOf(storage.db, id, sourcePage)) };
}
