import type { Engine } from '../../engine';
import type { Db } from '../../tables';
import { CALLER_COLUMNS, createIndex, tableWith } from './builders';
import { createGraphTables } from './graph';
import { createSearchTables } from './search';

async function createTurns(engine: Engine, tx: Db): Promise<void> {
  await tableWith(engine, tx, '_am_turns', {
    store: 'text',
    run_id: 'text',
    ...CALLER_COLUMNS,
    position: 'integer',
    time: 'text',
    messages: 'integer',
    state: 'text',
  })
    .addPrimaryKeyConstraint('_am_turns_key', ['store', 'run_id'])
    .execute();
  await createIndex(tx, '_am_turns_session', '_am_turns', ['store', 'agent_id', 'session_id', 'state', 'position']);
  await createIndex(tx, '_am_turns_user', '_am_turns', [
    'store',
    'agent_id',
    'user_id',
    'session_id',
    'state',
    'position',
  ]);
  await createIndex(tx, '_am_turns_time', '_am_turns', ['store', 'agent_id', 'time']);
}

async function createJobs(engine: Engine, tx: Db): Promise<void> {
  await tableWith(engine, tx, '_am_jobs', {
    seq: 'sequence',
    id: 'text',
    kind: 'text',
    queue: 'text',
    ...CALLER_COLUMNS,
    owner_id: 'text',
    run_id: 'text?',
    state: 'text',
    attempts: 'integer',
    run_at: 'integer',
    error: 'text?',
    created_at: 'text',
    payload: 'text',
  })
    .addUniqueConstraint('_am_jobs_id', ['id'])
    .execute();
  await createIndex(tx, '_am_jobs_queue', '_am_jobs', ['queue', 'state', 'seq']);
  await createIndex(tx, '_am_jobs_due', '_am_jobs', ['agent_id', 'state', 'run_at', 'seq']);
}

async function createReviews(engine: Engine, tx: Db): Promise<void> {
  await tableWith(engine, tx, '_am_paused_runs', { run_id: 'text', ...CALLER_COLUMNS, state: 'text' })
    .addPrimaryKeyConstraint('_am_paused_runs_key', ['run_id'])
    .execute();
  await tableWith(engine, tx, '_am_reviews', {
    id: 'text',
    run_id: 'text',
    ...CALLER_COLUMNS,
    tool: 'text',
    tool_id: 'text',
    input: 'text',
    created_at: 'text',
    expires_at: 'integer',
    answer: 'text?',
  })
    .addPrimaryKeyConstraint('_am_reviews_key', ['id'])
    .execute();
  await createIndex(tx, '_am_reviews_run', '_am_reviews', ['run_id']);
  await createIndex(tx, '_am_reviews_expiry', '_am_reviews', ['agent_id', 'expires_at']);
}

/** SQLite keeps its leases in a temporary table, which is no part of the file. */
async function createLeases(engine: Engine, tx: Db): Promise<void> {
  await tableWith(engine, tx, '_am_leases', {
    key: 'text',
    token: 'text',
    holder: 'text',
    expires_at: 'integer',
    ...CALLER_COLUMNS,
  })
    .addPrimaryKeyConstraint('_am_leases_key', ['key'])
    .execute();
}

export async function createFirstSchema(engine: Engine, tx: Db): Promise<void> {
  await tableWith(engine, tx, '_am_meta', { key: 'text', value: 'text' })
    .addPrimaryKeyConstraint('_am_meta_key', ['key'])
    .execute();
  await tableWith(engine, tx, '_am_stores', { name: 'text', kind: 'text' })
    .addPrimaryKeyConstraint('_am_stores_key', ['name'])
    .execute();
  await createTurns(engine, tx);
  await createJobs(engine, tx);
  await createReviews(engine, tx);
  await createGraphTables(engine, tx);
  await createSearchTables(engine, tx);
  if (engine.kind === 'postgres') await createLeases(engine, tx);
}
