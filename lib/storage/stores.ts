import { AgentError } from '../common/agent-error';
import { CALLER_COLUMNS, type ColumnType, createIndex, tableWith } from './create-table';
import type { Engine } from './engine';
import { storeNameProblem, tableNameOf } from './store-name';
import type { Db, EventRow, FactRow, StoreKind } from './tables';

const FACT_COLUMNS: Record<keyof FactRow, ColumnType> = {
  agent_id: 'text',
  scope: 'text',
  session_id: 'text',
  user_id: 'text',
  key: 'text',
  kind: 'text',
  updated_at: 'text',
  written: 'integer',
  written_by: 'text?',
  value: 'text',
};

const EVENT_COLUMNS: Record<keyof EventRow, ColumnType> = {
  seq: 'sequence',
  id: 'text',
  time: 'text',
  ...CALLER_COLUMNS,
  run_id: 'text?',
  method: 'text',
  content: 'text',
};

async function createFacts(engine: Engine, tx: Db, table: string): Promise<void> {
  const owner = ['agent_id', 'scope', 'session_id', 'user_id'] as const;
  await tableWith(engine, tx, table, FACT_COLUMNS)
    .addPrimaryKeyConstraint(`_am_key_of_${table}`, [...owner, 'key'])
    .execute();
  await createIndex(tx, `_am_recent_of_${table}`, table, [...owner, 'written']);
}

async function createEvents(engine: Engine, tx: Db, table: string): Promise<void> {
  await tableWith(engine, tx, table, EVENT_COLUMNS).addUniqueConstraint(`_am_id_of_${table}`, ['id']).execute();
  await createIndex(tx, `_am_run_of_${table}`, table, ['run_id', 'agent_id']);
  await createIndex(tx, `_am_session_of_${table}`, table, ['agent_id', 'session_id', 'seq']);
  await createIndex(tx, `_am_user_of_${table}`, table, ['agent_id', 'user_id', 'seq']);
  await engine.rejectUpdates(tx, table);
}

const KINDS = {
  facts: { label: 'Facts', columns: Object.keys(FACT_COLUMNS), create: createFacts },
  events: { label: 'Events', columns: Object.keys(EVENT_COLUMNS), create: createEvents },
};

/** Creates the store if it is missing. An existing table of another shape is reported and left as it is. */
export async function provisionStore(engine: Engine, kind: StoreKind, name: string): Promise<{ name: string }> {
  const { label, columns, create } = KINDS[kind];
  const problem = storeNameProblem(name);
  if (problem) throw new AgentError('invalid-config', `"${name}" cannot name the ${label} store. ${problem}`);
  const table = tableNameOf(name);
  // Without writing, so that a locked or full database can still be read.
  const listed = engine.db
    .selectFrom('_am_stores')
    .select('name')
    .where((eb) => eb.and({ name: table, kind }));
  const present = (await listed.executeTakeFirst()) ? await engine.columnsOf(engine.db, table) : [];
  if (columns.every((column) => present.includes(column))) return { name: table };
  await engine.transaction(async (tx) => {
    await engine.lock(tx, 'schema');
    const existing = await engine.columnsOf(tx, table);
    const missing = columns.filter((column) => !existing.includes(column));
    if (existing.length === 0) await create(engine, tx, table);
    else if (missing.length > 0) {
      throw new AgentError(
        'invalid-config',
        `The table "${table}" exists but is no ${label} store: it lacks ${missing.join(', ')}. It was left untouched. Choose another name.`,
      );
    }
    await tx
      .insertInto('_am_stores')
      .values({ name: table, kind })
      .onConflict((conflict) => conflict.column('name').doUpdateSet({ kind }).where('_am_stores.kind', '!=', kind))
      .execute();
  });
  return { name: table };
}

export interface StoreList extends Record<StoreKind, string[]> {
  /** Every name in use in the database, stores or not. */
  taken: string[];
}

export async function listStores(engine: Engine): Promise<StoreList> {
  const taken = (await engine.tableNames()).filter((name) => !storeNameProblem(name));
  const stores = await engine.db.selectFrom('_am_stores').selectAll().orderBy('name').execute();
  const ofKind = (kind: StoreKind): string[] =>
    stores.filter((store) => store.kind === kind && taken.includes(store.name)).map((store) => store.name);
  return { facts: ofKind('facts'), events: ofKind('events'), taken };
}
