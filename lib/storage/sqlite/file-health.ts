import { setTimeout as sleep } from 'node:timers/promises';
import type { Database } from 'better-sqlite3';
import { AgentError } from '../../common/agent-error';
import type { Trouble } from '../engine';
import { codeOf, isFull, isLocked } from '../error-codes';
import { DatabaseFile } from './database-file';

/** Node-RED gives a node 15 seconds to close, and closing may need two writes. */
const LOCK_PATIENCE_MS = 5_000;
/** Once a write has given up, those that follow do so sooner: a close waits for several in a row. */
const KNOWN_LOCK_PATIENCE_MS = 500;
/** A shorter lock is another program's ordinary write. */
const LOCK_NOTICED_AFTER_MS = 500;
const LOCK_RETRY_MS = 25;
/** A check reads the whole file while turns wait, so a larger one gets it only if it has shrunk. */
const QUICKLY_CHECKED_BYTES = 32 * 2 ** 20;

export function isSound(database: Database): boolean {
  try {
    return database.pragma('quick_check(1)', { simple: true }) === 'ok';
  } catch (error) {
    if (isDamage(error)) return false;
    throw error;
  }
}

function isDamage(error: unknown): boolean {
  return /^SQLITE_(CORRUPT|NOTADB)/.test(codeOf(error));
}

/** Watches every write, and knows why the file takes none. */
export class FileHealth {
  trouble: Trouble | null = null;
  /** Set once the file is lost or damaged. It is then never written to again. */
  private ruin: unknown;
  private patienceMs = LOCK_PATIENCE_MS;

  constructor(
    private readonly database: Database,
    private readonly file: DatabaseFile,
    private readonly onTrouble: (trouble: Trouble | null) => void,
  ) {
    file.remember();
  }

  get isRuined(): boolean {
    return this.ruin !== undefined;
  }

  /** Runs one transaction. A lock is waited for here, because SQLite's own wait would stop the whole thread. */
  async write<T>(attempt: () => Promise<T>): Promise<T> {
    for (const started = performance.now(); ; await sleep(LOCK_RETRY_MS)) {
      this.checkFile();
      try {
        const result = await attempt();
        this.patienceMs = LOCK_PATIENCE_MS;
        this.recover('locked');
        return result;
      } catch (error) {
        if (!isLocked(error)) this.fail(error);
        const waitedMs = performance.now() - started;
        if (waitedMs >= LOCK_NOTICED_AFTER_MS && this.trouble === null) this.report('locked');
        if (waitedMs < this.patienceMs) continue;
        this.patienceMs = KNOWN_LOCK_PATIENCE_MS;
        throw error;
      }
    }
  }

  /** Notes what the error says about the file, and throws it. */
  fail(error: unknown): never {
    if (isDamage(error) && !this.isRuined) {
      this.report('damaged');
      this.ruin = error;
    } else if (isFull(error)) this.report('full');
    throw error;
  }

  recover(from: Trouble): void {
    if (this.trouble === from) this.report(null);
  }

  /** SQLite would go on writing to a file that nobody can open any more. */
  checkFile(): void {
    if (!this.isRuined && this.isLost()) {
      this.report('lost');
      this.ruin = new AgentError(
        'storage-error',
        `The SQLite database ${this.file.path} was deleted or replaced while in use, so nothing more is stored. If it was deleted by mistake, run the backup action now: it can still save all that the file held. Then restart the flows.`,
      );
    }
    if (this.isRuined) throw this.ruin;
  }

  private isLost(): boolean {
    const change = this.file.change();
    // During another transaction the connection is not free for a check.
    if (change !== 'written' || this.database.inTransaction) return change === 'gone';
    // Another program's checkpoint, or a file copied over ours.
    const sizeBefore = this.file.size;
    this.file.remember();
    this.database.pragma('shrink_memory');
    const isWorthChecking = this.file.size < Math.max(sizeBefore, QUICKLY_CHECKED_BYTES);
    return !this.file.usesLog || (isWorthChecking && !isSound(this.database));
  }

  private report(trouble: Trouble | null): void {
    if (trouble === this.trouble || this.isRuined) return;
    this.trouble = trouble;
    this.onTrouble(trouble);
  }
}
