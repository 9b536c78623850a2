import { sql } from 'kysely';
import type { Engine } from '../../engine';
import type { Db } from '../../tables';
import { createIndex, tableWith } from './builders';

export async function createSearchTables(engine: Engine, tx: Db): Promise<void> {
  await tableWith(engine, tx, '_am_scopes', {
    id: 'sequence',
    key: 'text',
    messages: 'integer',
    length: 'integer',
    added: 'integer',
  })
    .addUniqueConstraint('_am_scopes_key', ['key'])
    .execute();
  await tableWith(engine, tx, '_am_messages', {
    id: 'sequence',
    store: 'text',
    seq: 'integer',
    run_id: 'text',
    session_scope: 'integer',
    user_scope: 'integer?',
    place: 'integer',
    time: 'text',
    role: 'text',
    name: 'text?',
    length: 'integer',
    repeats: 'text',
  }).execute();
  await createIndex(tx, '_am_messages_place', '_am_messages', ['session_scope', 'place']);
  await createIndex(tx, '_am_messages_run', '_am_messages', ['run_id']);
  await createTextIndex(engine, tx);
}

async function createTextIndex(engine: Engine, tx: Db): Promise<void> {
  if (engine.kind === 'sqlite') {
    await sql`create virtual table _am_text using fts5(tokens, content = '', contentless_delete = 1, detail = none,
        tokenize = "ascii tokenchars '_'")`.execute(tx);
    return;
  }
  await sql`create table _am_text (key bigint primary key, tokens text[] collate "C" not null)`.execute(tx);
  // Every search reads the whole pending list, so it is kept to the least size.
  await sql`create index _am_text_tokens on _am_text using gin (tokens)
        with (gin_pending_list_limit = 64)`.execute(tx);
}
