import { createHash } from 'node:crypto';
import { sql } from 'kysely';
import type { Engine } from '../../engine';
import type { Db } from '../../tables';
import { clustered, createIndex, tableWith } from '../001/builders';

const ENTITIES_PER_STEP = 500;

interface StoredEntity {
  id: string;
  layer: string;
  name: string;
  search: string;
  state: string;
}

async function createNotes(engine: Engine, tx: Db): Promise<void> {
  await tableWith(engine, tx, '_am_notes', {
    id: 'text',
    layer: 'text',
    kind: 'text',
    holder: 'text',
    ended: 'integer',
    stated_at: 'text',
    time: 'text',
    text: 'text',
    state: 'text',
  })
    .addPrimaryKeyConstraint('_am_notes_key', ['id'])
    .execute();
  await createIndex(tx, '_am_notes_recent', '_am_notes', ['holder', 'layer', 'ended', 'stated_at', 'id']);
  await createIndex(tx, '_am_notes_layer', '_am_notes', ['layer', 'id']);
  const terms = tableWith(engine, tx, '_am_note_terms', { term: 'text', layer: 'text', time: 'text', note_id: 'text' });
  await clustered(
    engine,
    terms.addPrimaryKeyConstraint('_am_note_terms_key', ['term', 'layer', 'time', 'note_id']),
  ).execute();
  await createIndex(tx, '_am_note_terms_note', '_am_note_terms', ['note_id']);
}

/** With the term first, a word that names nothing costs one look, however many layers a turn reads. */
async function keyTermsByTerm(engine: Engine, tx: Db): Promise<void> {
  const terms = tableWith(engine, tx, '_am_terms_by_term', { term: 'text', layer: 'text', entity_id: 'text' });
  await clustered(
    engine,
    terms.addPrimaryKeyConstraint('_am_entity_terms_by_term', ['term', 'layer', 'entity_id']),
  ).execute();
  await sql`insert into _am_terms_by_term select distinct replace(term, 'ı', 'i'), layer, entity_id from _am_entity_terms`.execute(
    tx,
  );
  await tx.schema.dropTable('_am_entity_terms').execute();
  await tx.schema.alterTable('_am_terms_by_term').renameTo('_am_entity_terms').execute();
  await createIndex(tx, '_am_entity_terms_entity', '_am_entity_terms', ['entity_id']);
}

function lowerCase(text: string): string {
  return text.toLowerCase().replaceAll('ß', 'ss').replaceAll('ς', 'σ');
}

/** Version 1 told "İ" and "ı" from "i" in a name's key, and did not search the values of properties. */
async function reindex(tx: Db, { id, layer, name, search, state }: StoredEntity): Promise<void> {
  const { aliases, properties } = JSON.parse(state) as { aliases: string[]; properties: { value: unknown }[] };
  for (const dotted of [name, ...aliases].filter((each) => /İ|ı|i\u0307/u.test(each))) {
    const key = lowerCase(dotted.normalize('NFKC'))
      .replaceAll('’', "'")
      .replace(/ı|i\u0307/gu, 'i');
    const term = `=${createHash('sha256')
      .update(JSON.stringify([key]))
      .digest('hex')
      .slice(0, 24)}`;
    await sql`insert into _am_entity_terms (term, layer, entity_id) values (${term}, ${layer}, ${id})
      on conflict do nothing`.execute(tx);
  }
  if (properties.length === 0) return;
  const values = properties.map(({ value }) => `\t${typeof value === 'string' ? value : JSON.stringify(value)}`);
  const folded = lowerCase(
    values
      .join('\n')
      .normalize('NFKD')
      .replace(/[\u0300-\u036f]/g, '')
      .normalize('NFC'),
  );
  await sql`update _am_entities set search = ${`${search}\n${folded}`} where id = ${id}`.execute(tx);
}

async function reindexEntities(tx: Db): Promise<void> {
  for (let after: string | undefined = ''; after !== undefined;) {
    const { rows }: { rows: StoredEntity[] } = await sql<StoredEntity>`select id, layer, name, search, state
      from _am_entities where id > ${after} order by id limit ${ENTITIES_PER_STEP}`.execute(tx);
    for (const row of rows) await reindex(tx, row);
    after = rows.at(-1)?.id;
  }
}

/** With the far end and the start in these indexes, SQLite walks the graph with few reads of the table. */
async function widenIndexesOfEnds(tx: Db): Promise<void> {
  for (const [near, far] of [
    ['source', 'target'],
    ['target', 'source'],
  ]) {
    const name = `_am_relationships_newest_${near}`;
    const columns = [`${near}_id`, 'valid_to', 'stated_at', 'id', `${far}_id`, 'valid_from'];
    await tx.schema.dropIndex(name).execute();
    await createIndex(tx, name, '_am_relationships', columns);
  }
}

export async function upgradeGraph(engine: Engine, tx: Db): Promise<void> {
  const text = engine.kind === 'sqlite' ? sql`text` : sql`text collate "C"`;
  for (const name of ['key', 'dates']) {
    await tx.schema
      .alterTable('_am_relationships')
      .addColumn(name, text, (column) => column.notNull().defaultTo(''))
      .execute();
  }
  await sql`create index _am_claims_turn on _am_claims (run_id) where run_id is not null`.execute(tx);
  await widenIndexesOfEnds(tx);
  await keyTermsByTerm(engine, tx);
  await reindexEntities(tx);
  await createNotes(engine, tx);
}
