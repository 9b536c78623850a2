import { randomUUID } from 'node:crypto';
import { sql } from 'kysely';
import { AgentError } from '../common/agent-error';
import { batchesOf } from '../common/batches';
import type { Engine } from './engine';
import { prepared } from './prepared';
import type { Db, LeaseRow } from './tables';

const LEASE_MS = 15_000;
const RENEW_EVERY_MS = 3_000;

export interface Lease {
  key: string;
  token: string;
}

/** Whose work the lease protects. Deleting their lease rows makes that work unable to commit. */
export type LeaseSubject = Pick<LeaseRow, 'agent_id' | 'session_id' | 'user_id'>;

const insertLease = prepared((db, { key, ...held }: Omit<LeaseRow, 'expires_at'>, { now }: Engine) => {
  const values = { ...held, expires_at: sql<number>`${now} + ${LEASE_MS}` };
  return db
    .insertInto('_am_leases')
    .values({ key, ...values })
    .onConflict((conflict) =>
      conflict
        .column('key')
        .doUpdateSet(values)
        // A row of our own that is not in `tokensByKey` was left when the database was away.
        .where((eb) => eb('_am_leases.expires_at', '<', now).or('_am_leases.holder', '=', held.holder)),
    );
});

const deleteLease = prepared((db, lease: Lease) => db.deleteFrom('_am_leases').where((eb) => eb.and(lease)));

const selectLocked = prepared((db, { key }: { key: string }, engine: Engine) => {
  const row = db.selectFrom('_am_leases').select('key').where('key', '=', key);
  return row.where('key', 'not in', engine.skipLocked(row));
});

function leaseLost(): AgentError {
  return new AgentError(
    'interrupted',
    'The work was not stored, because its session or user was forgotten or another instance took it over. Send the message again.',
  );
}

/** The right to run a session's turn, a queue's job or a paused run. It is renewed here and checked at each commit. */
export class Leases {
  private readonly holder = randomUUID();
  private readonly tokensByKey = new Map<string, string>();
  private readonly renewal = setInterval(() => void this.renew(), RENEW_EVERY_MS).unref();

  constructor(private readonly engine: Engine) {}

  holds(key: string): boolean {
    return this.tokensByKey.has(key);
  }

  /** Null while someone else holds the key. The caller ends every lease with `release` or `drop`. */
  async acquire(db: Db, key: string, subject: LeaseSubject): Promise<Lease | null> {
    if (this.holds(key)) return null;
    const lease = { key, token: randomUUID() };
    this.tokensByKey.set(key, lease.token);
    const { agent_id, session_id, user_id } = subject;
    const row = { ...lease, holder: this.holder, agent_id, session_id, user_id };
    let won: bigint | undefined;
    try {
      won = (await insertLease(db, row, this.engine)).numAffectedRows;
    } finally {
      if (!won) this.drop(lease);
    }
    return won ? lease : null;
  }

  /** False while another transaction is ending the key's lease. Otherwise `acquire` in `tx` will not wait for one. */
  async reserve(tx: Db, key: string): Promise<boolean> {
    return (await selectLocked(tx, { key }, this.engine)).rows.length === 0;
  }

  /** Throws `interrupted` unless the lease is still ours, and keeps it ours until `tx` ends. */
  async check(tx: Db, { key, token }: Lease): Promise<void> {
    const update = tx.updateTable('_am_leases').set({ token }).where('key', '=', key).where('token', '=', token);
    if (!(await update.executeTakeFirst()).numUpdatedRows) throw leaseLost();
  }

  /** Runs `work` in one transaction with the end of the lease, unless the lease was lost. */
  async finish<T>(lease: Lease, work: (tx: Db) => Promise<T>, transaction = this.engine.transaction): Promise<T> {
    const result = await transaction(async (tx) => {
      if (!(await this.remove(tx, lease))) throw leaseLost();
      return work(tx);
    });
    this.drop(lease);
    return result;
  }

  /** Never fails: a row that cannot be removed expires. */
  async release(lease: Lease): Promise<void> {
    await this.remove(this.engine.db, lease).catch(() => {});
    this.drop(lease);
  }

  /** Stops renewing, without touching the database. */
  drop({ key, token }: Lease): void {
    if (this.tokensByKey.get(key) === token) this.tokensByKey.delete(key);
  }

  async close(): Promise<void> {
    clearInterval(this.renewal);
    await Promise.all([...this.tokensByKey].map(([key, token]) => this.release({ key, token })));
  }

  private async remove(db: Db, { key, token }: Lease): Promise<boolean> {
    return Boolean((await deleteLease(db, { key, token })).numAffectedRows);
  }

  private async renew(): Promise<void> {
    const { db, now, skipLocked } = this.engine;
    for (const tokens of batchesOf([...this.tokensByKey.values()], 500)) {
      // A row that a commit holds is passed over: waiting for it could deadlock with `forget`.
      const rows = skipLocked(db.selectFrom('_am_leases').select('key').where('token', 'in', tokens));
      await db
        .updateTable('_am_leases')
        .set({ expires_at: sql<number>`${now} + ${LEASE_MS}` })
        .where('key', 'in', rows)
        .execute()
        .catch(() => {}); // The next round tries again, and the commit finds out if that is too late.
    }
  }
}
