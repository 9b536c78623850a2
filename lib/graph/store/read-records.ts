import { sql } from 'kysely';
import { compareText } from '../../common/collections';
import type { Engine } from '../../storage/engine';
import type { RelationshipRow } from '../../storage/graph-tables';
import { oneOf } from '../../storage/one-of';
import { prepared } from '../../storage/prepared';
import type { Storage } from '../../storage/storage';
import type { Entity, Note, Relationship } from '../model/records';
import { type EntityColumns, toEntity, toNote, toRelationship } from './rows';

export type InLayer<Item> = Item & { layer: string };

/** Enough of an entity to name it. */
export type End = InLayer<Pick<Entity, 'id' | 'name' | 'speakerId'>>;

/** A relationship with the entities at its ends. */
export type Link = InLayer<Relationship> & { source: End; target: End };

type LinkRow = RelationshipRow &
  Record<'source' | 'target', string> &
  Record<'source_user' | 'target_user', string | null>;

const selectLinks = prepared(
  (_db, { ids }: { ids: string[] }, engine: Engine) => sql<LinkRow>`
    select r.*, s.name as source, s.speaker_id as source_user, t.name as target, t.speaker_id as target_user
    from _am_relationships r cross join _am_entities s cross join _am_entities t
    where s.id = r.source_id and t.id = r.target_id and ${oneOf(engine, 'r.id', ids)}`,
);

const selectEntities = prepared(
  (_db, { ids }: { ids: string[] }, engine: Engine) => sql<InLayer<EntityColumns>>`
    select id, layer, name, speaker_id, stated_at, state from _am_entities where ${oneOf(engine, 'id', ids)} order by id`,
);

/** The latest first. */
export async function readLinks(storage: Storage, ids: string[]): Promise<Link[]> {
  if (ids.length === 0) return [];
  const { rows } = await selectLinks(storage.db, { ids }, storage);
  // The database would copy every column to sort them.
  rows.sort((a, b) => compareText(b.stated_at, a.stated_at) || compareText(b.id, a.id));
  return rows.map((row) =>
    Object.assign(toRelationship(row), {
      layer: row.layer,
      source: { id: row.source_id, layer: row.layer, name: row.source, speakerId: row.source_user },
      target: { id: row.target_id, layer: row.layer, name: row.target, speakerId: row.target_user },
    }),
  );
}

export async function readEntities(storage: Storage, ids: string[]): Promise<InLayer<Entity>[]> {
  if (ids.length === 0) return [];
  const { rows } = await selectEntities(storage.db, { ids }, storage);
  return rows.map((row) => Object.assign(toEntity(row), { layer: row.layer }));
}

export async function readNotes(storage: Storage, ids: string[]): Promise<InLayer<Note>[]> {
  if (ids.length === 0) return [];
  const rows = await storage.db
    .selectFrom('_am_notes')
    .selectAll()
    .where(oneOf(storage, 'id', ids))
    .orderBy('id')
    .execute();
  return rows.map((row) => ({ ...toNote(row), layer: row.layer }));
}
