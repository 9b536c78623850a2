import { closeSync, openSync } from 'node:fs';
import type { Database } from 'better-sqlite3';
import { DatabaseFile, readAt, sizeOf } from './database-file';

const HEADER_BYTES = 32;
const FRAME_HEADER_BYTES = 24;

/** Empties SQLite's log into the database's file. Use it while holding the connection, outside a transaction. */
export class WriteAheadLog {
  /** While set, it gathers the numbers of the pages that pass through the log. */
  watched: Set<number> | undefined;

  constructor(
    private readonly database: Database,
    private readonly file: DatabaseFile,
  ) {}

  /** False while another program is using the log. */
  empty(): boolean {
    if (this.watched) this.gather(this.watched);
    try {
      return this.database.pragma('wal_checkpoint(truncate)', { simple: true }) === 0;
    } finally {
      this.file.remember();
    }
  }

  private gather(pages: Set<number>): void {
    const size = sizeOf(this.file.log);
    if (size <= HEADER_BYTES) return;
    const log = openSync(this.file.log, 'r');
    try {
      const frameBytes = FRAME_HEADER_BYTES + readAt(log, 8, 4).readUInt32BE();
      for (let at = HEADER_BYTES; at + frameBytes <= size; at += frameBytes)
        pages.add(readAt(log, at, 4).readUInt32BE());
    } finally {
      closeSync(log);
    }
  }
}
