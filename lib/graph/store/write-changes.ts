import { sql } from 'kysely';
import { batchesOf } from '../../common/batches';
import { distinct } from '../../common/collections';
import { oneOf } from '../../storage/one-of';
import type { Storage } from '../../storage/storage';
import type { Db } from '../../storage/tables';
import type { Change } from '../merge/tracked';
import { type Claim, type Entity, layerIdOf, type Note, originOf, type Relationship, slotOf } from '../model/records';
import type { GraphRef } from '../model/types';
import { now } from '../model/validity';
import { termsOfEntity, termsOfNote } from './entity-terms';
import { dropLayerIfEmpty } from './layers';
import { claimRow, entityRow, noteRow, relationshipRow } from './rows';

const ROWS_PER_STATEMENT = 500;
const CLAIM_KEY = ['subject_id', 'origin', 'aspect', 'slot'];

export interface GraphChanges {
  entities: Change<Entity>[];
  relationships: Change<Relationship>[];
  notes: Change<Note>[];
  claims: Change<Claim>[];
}

function sideOf<Item>(changes: Change<Item>[], side: keyof Change<Item>): Item[] {
  return changes.map((change) => change[side]).filter((item) => item !== null);
}

function idsOf(items: { id: string }[]): string[] {
  return items.map(({ id }) => id);
}

function removedIn<Item>(changes: Change<Item>[]): Item[] {
  return sideOf(
    changes.filter(({ after }) => !after),
    'before',
  );
}

function differing<Item>(changes: Change<Item>[], part: (item: Item) => unknown): Change<Item>[] {
  return changes.filter(
    ({ before, after }) => !before || !after || JSON.stringify(part(before)) !== JSON.stringify(part(after)),
  );
}

/** Writes the changes of one layer, with one statement for each table that they touch. */
class Writer {
  constructor(
    private readonly storage: Storage,
    private readonly tx: Db,
    private readonly layer: string,
  ) {}

  async entities(changes: Change<Entity>[]): Promise<void> {
    const { layer } = this;
    await this.delete('_am_entities', 'id', idsOf(removedIn(changes)));
    await this.put(
      '_am_entities',
      sideOf(changes, 'after').map((entity) => entityRow(layer, entity)),
      ['id'],
    );
    const renamed = differing(changes, ({ name, aliases, speakerId, qualifier }) => [
      name,
      aliases,
      speakerId,
      qualifier,
    ]);
    await this.delete('_am_entity_terms', 'entity_id', idsOf(sideOf(renamed, 'before')));
    const terms = sideOf(renamed, 'after').flatMap((entity) =>
      termsOfEntity(entity).map((term) => ({ layer, term, entity_id: entity.id })),
    );
    await this.put('_am_entity_terms', terms);
  }

  async relationships(changes: Change<Relationship>[]): Promise<void> {
    await this.delete('_am_relationships', 'id', idsOf(removedIn(changes)));
    await this.put(
      '_am_relationships',
      sideOf(changes, 'after').map((item) => relationshipRow(this.layer, item)),
      ['id'],
    );
    const moved = differing(changes, ({ sourceId, targetId, validTo }) => [sourceId, targetId, validTo]);
    const ends = [...sideOf(moved, 'before'), ...sideOf(moved, 'after')].flatMap((r) => [r.sourceId, r.targetId]);
    if (ends.length === 0) return;
    const count = (end: string): ReturnType<typeof sql> => sql`
      (select count(*) from _am_relationships where ${sql.ref(end)} = _am_entities.id and valid_to = '') +
      (select count(*) from _am_relationships where ${sql.ref(end)} = _am_entities.id and valid_to > ${now()})`;
    await sql`update _am_entities set connections = ${count('source_id')} + ${count('target_id')}
      where ${oneOf(this.storage, 'id', distinct(ends))}`.execute(this.tx);
  }

  async notes(changes: Change<Note>[]): Promise<void> {
    const { layer } = this;
    await this.delete('_am_notes', 'id', idsOf(removedIn(changes)));
    await this.put(
      '_am_notes',
      sideOf(changes, 'after').map((note) => noteRow(layer, note)),
      ['id'],
    );
    await this.delete('_am_note_terms', 'note_id', idsOf(sideOf(changes, 'before')));
    const terms = sideOf(changes, 'after').flatMap((note) =>
      termsOfNote(note).map((term) => ({ term, layer, time: note.time ?? note.statedAt, note_id: note.id })),
    );
    await this.put('_am_note_terms', terms);
  }

  /** An entity or a relationship that is `gone` takes all its claims with it. */
  async claims(changes: Change<Claim>[], gone: Set<string>): Promise<void> {
    await this.delete('_am_claims', 'subject_id', [...gone]);
    for (const claim of removedIn(changes).filter(({ subjectId }) => !gone.has(subjectId))) {
      await sql`delete from _am_claims where subject_id = ${claim.subjectId} and origin = ${originOf(claim.source)}
        and aspect = ${claim.aspect} and slot = ${slotOf(claim)}`.execute(this.tx);
    }
    await this.put(
      '_am_claims',
      sideOf(changes, 'after').map((claim) => claimRow(this.layer, claim)),
      CLAIM_KEY,
    );
  }

  private async delete(table: string, column: string, ids: string[]): Promise<void> {
    if (ids.length > 0)
      await sql`delete from ${sql.table(table)} where ${oneOf(this.storage, column, ids)}`.execute(this.tx);
  }

  /** With `key`, a row replaces the one that has it, but for its count of connections. */
  private async put(
    table: '_am_entities' | '_am_entity_terms' | '_am_relationships' | '_am_notes' | '_am_note_terms' | '_am_claims',
    rows: object[],
    key?: string[],
  ): Promise<void> {
    const columns = Object.keys(rows[0] ?? {}).filter((column) => !key?.includes(column) && column !== 'connections');
    const updates = columns.map((column) => `"${column}" = excluded."${column}"`).join(', ');
    const replacing = sql.raw(key ? `on conflict (${key.join(', ')}) do update set ${updates}` : '');
    for (const batch of batchesOf(rows, ROWS_PER_STATEMENT)) {
      await this.tx
        .insertInto(table)
        .values(batch as never[])
        .modifyEnd(replacing)
        .execute();
    }
  }
}

/** Call it under the layer's lock. */
export async function writeChanges(
  storage: Storage,
  tx: Db,
  graph: GraphRef,
  changes: GraphChanges,
  isStoredLayer: boolean,
): Promise<void> {
  const layer = layerIdOf(graph);
  if (!isStoredLayer && changes.claims.some(({ after }) => after)) {
    await tx
      .insertInto('_am_layers')
      .values({ id: layer, agent_id: graph.agentId, user_id: graph.layer.userId, session_id: graph.layer.sessionId })
      .onConflict((conflict) => conflict.column('id').doNothing())
      .execute();
  }
  const writer = new Writer(storage, tx, layer);
  await writer.entities(changes.entities);
  await writer.relationships(changes.relationships);
  await writer.notes(changes.notes);
  await writer.claims(
    changes.claims,
    new Set(idsOf([...removedIn(changes.entities), ...removedIn(changes.relationships)])),
  );
  if (changes.claims.some(({ after }) => !after)) await dropLayerIfEmpty(tx, layer);
  storage.announce({ agentId: graph.agentId, topic: 'graph' });
}
