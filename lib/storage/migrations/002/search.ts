import { sql } from 'kysely';
import type { Engine } from '../../engine';
import type { Db } from '../../tables';
import { createIndex, tableWith } from '../001/builders';

/** It rewrites no row: what the first version indexed is brought up to date in the background, from the mark down. */
export async function upgradeSearch(engine: Engine, tx: Db): Promise<void> {
  await sql`alter table _am_messages add column parts integer not null default 0`.execute(tx);
  await sql`insert into _am_meta (key, value)
    select 'reindex-through', cast(id as text) from _am_messages order by id desc limit 1`.execute(tx);
  await tableWith(engine, tx, '_am_index_backlog', {
    message_id: 'integer',
    session_scope: 'integer',
    user_scope: 'integer?',
  })
    .addPrimaryKeyConstraint('_am_index_backlog_key', ['message_id'])
    .execute();

  const isSqlite = engine.kind === 'sqlite';
  // A merge that is asked for begins with two segments of a size, where SQLite would wait for four.
  if (isSqlite) await sql`insert into _am_text (_am_text, rank) values ('usermerge', 2)`.execute(tx);
  await tableWith(engine, tx, '_am_vectors', {
    agent_id: 'text',
    source: 'text',
    item: 'text',
    shelf: 'text',
    stamp: 'text',
  })
    .addColumn('id', isSqlite ? 'integer' : 'bigint', (column) =>
      isSqlite ? column.primaryKey().autoIncrement() : column.generatedAlwaysAsIdentity().primaryKey(),
    )
    .addColumn('vector', isSqlite ? 'blob' : 'bytea', (column) => column.notNull())
    .addUniqueConstraint('_am_vectors_item', ['source', 'item'])
    .execute();
  await createIndex(tx, '_am_vectors_shelf', '_am_vectors', ['shelf', 'id']);
}
