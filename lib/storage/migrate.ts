import { AgentError } from '../common/agent-error';
import type { Engine } from './engine';
import { createFirstSchema } from './migrations/001';
import { upgradeToSecondSchema } from './migrations/002';
import type { Db } from './tables';

/**
 * Step n takes a database from version n - 1 to n, including every store listed in `_am_stores`.
 * A released step never changes.
 */
const MIGRATIONS: ((engine: Engine, tx: Db) => Promise<void>)[] = [createFirstSchema, upgradeToSecondSchema];

const DATABASE_VERSION = MIGRATIONS.length;

/** 0 for a database that we have never used. Throws for one that this release cannot read. */
export async function readVersion(engine: Engine, db: Db): Promise<number> {
  if ((await engine.columnsOf(db, '_am_meta')).length === 0) return 0;
  const row = await db.selectFrom('_am_meta').select('value').where('key', '=', 'version').executeTakeFirstOrThrow();
  const version = Number(row.value);
  if (version <= DATABASE_VERSION) return version;
  throw new AgentError(
    'storage-error',
    `The database has format version ${row.value}, from a newer release; this one reads up to version ${DATABASE_VERSION}. It was left untouched. Update node-red-contrib-agent-memory.`,
  );
}

export async function migrate(engine: Engine): Promise<void> {
  // Without writing, so that a locked or full database still opens.
  if ((await readVersion(engine, engine.db)) === DATABASE_VERSION) return;
  await engine.transaction(async (tx) => {
    await engine.lock(tx, 'schema');
    const version = await readVersion(engine, tx);
    if (version === DATABASE_VERSION) return;
    for (const step of MIGRATIONS.slice(version)) await step(engine, tx);
    const value = String(DATABASE_VERSION);
    await tx
      .insertInto('_am_meta')
      .values({ key: 'version', value })
      .onConflict((conflict) => conflict.column('key').doUpdateSet({ value }))
      .execute();
  });
}
