import { sql } from 'kysely';
import { inLine } from '../../common/in-line';
import { CALLER_COLUMNS, tableWith } from '../create-table';
import type { Engine, EngineOptions } from '../engine';
import { isLocked } from '../error-codes';
import { migrate, readVersion } from '../migrate';
import { backUp } from './back-up';
import { DiskReserve } from './disk-reserve';
import { fileSpool } from './file-spool';
import { type OpenFile, openFile } from './open-file';
import { sqliteTextIndex } from './sqlite-text-index';
import { wipeGaps } from './wipe-gaps';

const SETTINGS = [
  'secure_delete = on',
  'journal_mode = wal',
  'synchronous = full',
  'temp_store = memory',
  'cache_size = -8000',
  'journal_size_limit = 8000000',
];

function sqliteEngine(open: OpenFile): Engine {
  const { database, db, file, health } = open;
  const reserve = new DiskReserve(open);
  const afterOtherUpkeep = <T>(work: () => Promise<T>): Promise<T> => inLine(open, work);
  const transaction: Engine['transaction'] = (work) => health.write(() => db.transaction().execute(work));
  const unsyncedTransaction: Engine['transaction'] = (work) =>
    health.write(() =>
      db.connection().execute((connection) => {
        database.exec('pragma synchronous = normal');
        return connection
          .transaction()
          .execute(work)
          .finally(() => database.exec('pragma synchronous = full'));
      }),
    );
  return {
    kind: 'sqlite',
    isShared: false,
    spool: fileSpool(`${file.path}-held`),
    db,
    textType: sql`text`,
    sequence: [sql`integer`, (column) => column.primaryKey()],
    now: sql<number>`cast(unixepoch('subsec') * 1000 as integer)`,
    textIndex: sqliteTextIndex(db, unsyncedTransaction, () => health.trouble === 'full'),
    list: (values) => sql`json_each(${values}) as list`,
    listedNumber: (index) => sql`list.value ->> ${sql.lit(index)}`,
    givenSequence: sql``,
    transaction,
    unsyncedTransaction,
    // One writer at a time needs no locks.
    lock: async () => {},
    skipLocked: (query) => query,
    publish: async () => {},
    async columnsOf(on, table) {
      const { rows } = await sql<{ name: string }>`select name from pragma_table_info(${table})`.execute(on);
      return rows.map((row) => row.name);
    },
    async tableNames() {
      const { rows } = await sql<{ name: string }>`select lower(name) as name from sqlite_schema`.execute(db);
      return rows.map((row) => row.name);
    },
    async rejectUpdates(tx, table) {
      await sql`create trigger ${sql.id(`_am_guard_of_${table}`)} before update on ${sql.id(table)}
        begin select raise(abort, 'events are append-only'); end`.execute(tx);
    },
    async checkWritable() {
      health.checkFile();
      if (health.trouble === 'full') await reserve.checkRoom();
      reserve.keep();
      if (health.trouble === 'locked') await transaction(async () => {});
    },
    withReserve: (work) => reserve.use(work),
    eraseDeleted: (betweenSteps) => afterOtherUpkeep(() => wipeGaps(open, betweenSteps)),
    backup: (name, onStep) => afterOtherUpkeep(() => backUp(database, name, onStep)),
    close: async () => open.close(),
  };
}

/** One process owns the file, so its leases end with it and a restart need not wait for them to expire. */
async function createLeaseTable(engine: Engine): Promise<void> {
  const columns = { key: 'text', token: 'text', holder: 'text', expires_at: 'integer', ...CALLER_COLUMNS } as const;
  await tableWith(engine, engine.db, '_am_leases', columns)
    .addPrimaryKeyConstraint('_am_leases_key', ['key'])
    .temporary()
    .execute();
}

/** SQLite quietly opens an unwritable file read-only, and stays so. Failing now lets the next use open it anew. */
function checkNotReadOnly({ database }: OpenFile): void {
  try {
    database.exec('delete from _am_meta where false');
  } catch (error) {
    if (!isLocked(error)) throw error;
  }
}

export async function openSqlite(file: string, options: EngineOptions): Promise<Engine> {
  const open = openFile(file, options);
  try {
    const engine = sqliteEngine(open);
    // Before any setting that writes, so that a newer or foreign file is refused untouched.
    await readVersion(engine, engine.db);
    for (const setting of SETTINGS) open.database.pragma(setting);
    open.file.remember();
    await migrate(engine);
    checkNotReadOnly(open);
    await createLeaseTable(engine);
    open.file.remember();
    return engine;
  } catch (error) {
    open.close();
    throw error;
  }
}
