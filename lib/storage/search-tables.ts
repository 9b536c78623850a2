import type { Generated } from 'kysely';
import { createIndex, tableWith } from './create-table';
import type { Engine } from './engine';
import type { Db } from './tables';

/** What one search looks through: a session, or all the turns of a user. Its id prefixes its tokens. */
export interface ScopeRow {
  id: Generated<number>;
  key: string;
  messages: number;
  /** Terms in all of its messages. */
  length: number;
  /** Messages ever added, which gives each its place. */
  added: number;
}

/** What ranking needs to know of a message. Its text stays in the event `seq`. */
export interface MessageRow {
  id: Generated<number>;
  store: string;
  seq: number;
  run_id: string;
  session_scope: number;
  user_scope: number | null;
  place: number;
  time: string;
  role: 'user' | 'assistant';
  name: string | null;
  length: number;
  /** The terms that occur more than once, as " term:count". */
  repeats: string;
}

export interface SearchTables {
  _am_scopes: ScopeRow;
  _am_messages: MessageRow;
}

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
  await engine.textIndex.create(tx);
}
