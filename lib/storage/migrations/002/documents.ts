import { sql } from 'kysely';
import type { Engine } from '../../engine';
import type { Db } from '../../tables';
import { createIndex, tableWith } from '../001/builders';

export async function createDocuments(engine: Engine, tx: Db): Promise<void> {
  await tableWith(engine, tx, '_am_documents', {
    id: 'text',
    agent_id: 'text',
    session_id: 'text?',
    user_id: 'text?',
    added_by: 'text?',
    scope: 'text',
    name: 'text',
    state: 'text',
    type: 'text',
    url: 'text?',
    hash: 'text',
    bytes: 'integer',
    pages: 'integer?',
    passages: 'integer',
    run_id: 'text?',
    updated_at: 'text',
  })
    .addPrimaryKeyConstraint('_am_documents_key', ['id'])
    .execute();
  await createIndex(tx, '_am_documents_agent', '_am_documents', ['agent_id', 'state']);
  await sql`create unique index _am_documents_name on _am_documents (scope, name) where state = 'live'`.execute(tx);

  await tableWith(engine, tx, '_am_passages', {
    id: 'sequence',
    document_id: 'text',
    place: 'integer',
    heading: 'text?',
    page: 'integer?',
    length: 'integer',
    repeats: 'text',
    text: 'text',
  }).execute();
  await createIndex(tx, '_am_passages_place', '_am_passages', ['document_id', 'place']);
}
