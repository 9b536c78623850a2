import { randomBytes } from 'node:crypto';
import { appendFileSync, rmSync, statfsSync } from 'node:fs';
import { isFull } from '../error-codes';
import { sizeOf } from './database-file';
import type { OpenFile } from './open-file';

/** Twice what the write-ahead log holds before it is emptied: room for the log, and for the file to take it in. */
const RESERVE_BYTES = 8 * 2 ** 20;
const AMPLE_BYTES = 2 ** 30;
const PIECE_BYTES = 2 ** 18;

/** A file that only takes up room. On a full disk it makes way for an answer that was paid for, and for erasing. */
export class DiskReserve {
  private readonly path: string;
  private bytes: number;
  private users = 0;

  constructor(private readonly open: OpenFile) {
    this.path = `${open.file.path}-reserve`;
    this.bytes = sizeOf(this.path);
  }

  /** Sets the room aside once the disk is getting full, but never more than half of what is left. */
  keep(): void {
    if (this.bytes >= RESERVE_BYTES || this.users > 0) return;
    const { bavail, bsize } = statfsSync(this.open.file.path);
    if (bavail * bsize > AMPLE_BYTES) return;
    this.bytes = Math.max(this.bytes, Math.min(RESERVE_BYTES, (bavail * bsize + sizeOf(this.path)) / 2));
    this.fill();
  }

  async use<T>(work: () => Promise<T>): Promise<T> {
    if (this.open.health.trouble !== 'full') {
      try {
        return await work();
      } catch (error) {
        if (!isFull(error)) throw error;
      }
    }
    this.users += 1;
    try {
      rmSync(this.path, { force: true });
      // If the file cannot grow, the log may still be able to.
      await this.open.alone(() => this.open.log.empty()).catch(() => {});
      return await work();
    } finally {
      this.users -= 1;
      if (this.users === 0) this.fill();
    }
  }

  /** Throws unless there is room again for a large turn, beside the reserve. */
  checkRoom(): Promise<void> {
    const { database, log, health, alone } = this.open;
    return health.write(() =>
      alone(() => {
        log.empty();
        if (this.users === 0) this.fill();
        database
          .transaction(() => {
            database.exec(`insert into _am_meta values ('room', zeroblob(${PIECE_BYTES}))`);
            database.exec("delete from _am_meta where key = 'room'");
          })
          .immediate();
        log.empty();
        health.recover('full');
      }),
    );
  }

  /** Takes as much as there is. What an erasure has freed lies inside the file, so the log gets as much from here. */
  private fill(): void {
    if (sizeOf(this.path) >= this.bytes) return;
    const setting = (name: string): number => Number(this.open.database.pragma(name, { simple: true }));
    const wanted = this.bytes - Math.min(setting('freelist_count') * setting('page_size'), this.bytes / 2);
    // Zeros would take no room on a disk that compresses.
    const piece = randomBytes(PIECE_BYTES);
    try {
      while (sizeOf(this.path) < wanted) appendFileSync(this.path, piece);
    } catch (error) {
      if (!isFull(error)) throw error;
    }
  }
}
