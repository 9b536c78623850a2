import { CompiledQuery, type DatabaseConnection, Kysely, PostgresDialect, type QueryResult, sql } from 'kysely';
import { Pool, type PoolConfig, TypeOverrides, types } from 'pg';
import { AgentError } from '../../common/agent-error';
import type { Change, Engine } from '../engine';
import { escapeValue, restoreValue } from '../escape-text';
import { migrate } from '../migrate';
import type { Tables } from '../tables';
import { CHANGE_CHANNEL, listenForChanges } from './change-listener';
import { postgresTextIndex } from './postgres-text-index';

/** The driver alone would take `sslmode=require` for `verify-full`, and so refuse a self-signed certificate. */
function asPsqlReads(url: string): string {
  return /[?&]sslmode=(require|prefer)(&|$)/.test(url) && !url.includes('uselibpqcompat=')
    ? `${url}&uselibpqcompat=true`
    : url;
}

function escapeText(connection: DatabaseConnection): void {
  const execute = connection.executeQuery.bind(connection);
  connection.executeQuery = async <R>(query: CompiledQuery): Promise<QueryResult<R>> => {
    const result = await execute<R>({ ...query, parameters: query.parameters.map(escapeValue) });
    for (const row of result.rows) for (const column in row) row[column] = restoreValue(row[column]) as never;
    return result;
  };
}

/** Our locks rely on each statement seeing what was committed before it, whatever the database's default is. */
async function onCreateConnection(connection: DatabaseConnection): Promise<void> {
  await connection.executeQuery(CompiledQuery.raw("set default_transaction_isolation = 'read committed'"));
  escapeText(connection);
}

function poolConfig(url: string): PoolConfig {
  const numbers = new TypeOverrides();
  numbers.setTypeParser(types.builtins.INT8, Number);
  numbers.setTypeParser(types.builtins.NUMERIC, Number);
  return {
    connectionString: asPsqlReads(url),
    application_name: 'node-red-agent-memory',
    max: 10,
    connectionTimeoutMillis: 15_000,
    query_timeout: 120_000,
    keepAlive: true,
    keepAliveInitialDelayMillis: 10_000,
    types: numbers,
  };
}

function postgresEngine(pool: Pool): Engine {
  const db = new Kysely<Tables>({ dialect: new PostgresDialect({ pool, onCreateConnection }) });
  // Said again, because a pooler may run the transaction on another connection.
  const transaction: Engine['transaction'] = (work) =>
    db.transaction().setIsolationLevel('read committed').execute(work);
  return {
    kind: 'postgres',
    isShared: true,
    spool: null,
    db,
    textType: sql`text collate "C"`,
    sequence: [sql`bigint`, (column) => column.generatedAlwaysAsIdentity().primaryKey()],
    now: sql<number>`(extract(epoch from statement_timestamp()) * 1000)::bigint`,
    textIndex: postgresTextIndex(db),
    list: (values) =>
      sql`unnest(${values}::${sql.raw(typeof values[0] === 'number' ? 'bigint' : 'text')}[]) as list(value)`,
    listedNumber: (index) => sql`(list.value::json ->> ${sql.lit(index)})::bigint`,
    givenSequence: sql`overriding system value`,
    transaction,
    // The server syncs while other connections go on, so waiting holds up no turn.
    unsyncedTransaction: transaction,
    async lock(tx, key) {
      await sql`select pg_advisory_xact_lock(hashtextextended(${key}, 0))`.execute(tx);
    },
    skipLocked: (query) => query.forUpdate().skipLocked(),
    async columnsOf(on, table) {
      const { rows } = await sql<{ name: string }>`
        select attname as name from pg_attribute join pg_class on pg_class.oid = attrelid
        where relname = ${table} and relnamespace = to_regnamespace(quote_ident(current_schema()))
          and attnum > 0 and not attisdropped`.execute(on);
      return rows.map((row) => row.name);
    },
    async tableNames() {
      const { rows } = await sql<{ name: string }>`
        select relname as name from pg_class
        where relnamespace = to_regnamespace(quote_ident(current_schema()))`.execute(db);
      return rows.map((row) => row.name);
    },
    async rejectUpdates(tx, table) {
      await sql`create or replace function _am_reject_update() returns trigger language plpgsql
        as $$ begin raise exception 'events are append-only'; end $$`.execute(tx);
      await sql`create trigger _am_guard before update on ${sql.id(table)}
        for each row execute function _am_reject_update()`.execute(tx);
    },
    async checkWritable() {},
    withReserve: (work) => work(),
    async backup() {
      throw new AgentError('invalid-config', 'The backup action is for SQLite. Back up PostgreSQL with pg_dump.');
    },
    // Dead rows and the server's log belong to the server: autovacuum and WAL recycling remove them.
    eraseDeleted: async () => {},
    async publish(changes) {
      for (const { topic, agentId } of changes) {
        await sql`select pg_notify(${CHANGE_CHANNEL}, ${`${topic}:${agentId}`})`.execute(db);
      }
    },
    close: () => pool.end(),
  };
}

export async function openPostgres(url: string, onChange: (change: Change) => void): Promise<Engine> {
  const config = poolConfig(url);
  const pool = new Pool(config);
  // A lost connection fails the query that uses it. Unheard, the same event would end the thread.
  pool.on('error', () => {});
  pool.on('connect', (client) => client.on('error', () => {}));
  const engine = postgresEngine(pool);
  try {
    await migrate(engine);
  } catch (error) {
    await pool.end();
    throw error;
  }
  const stopListening = listenForChanges(config, onChange);
  return {
    ...engine,
    async close() {
      await Promise.all([stopListening(), engine.close()]);
    },
  };
}
