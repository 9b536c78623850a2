// `secure_delete` zeroes a deleted row, but not the copies that were left when the row moved between pages earlier.
// Those lie in the unused gap of a page, which SQLite never reads: https://sqlite.org/fileformat2.html#b_tree_pages
// VACUUM would remove them too, but stops every write until it has copied the whole file.
import { fdatasync, writeSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { promisify } from 'node:util';
import { AgentError } from '../../common/agent-error';
import { isLocked } from '../error-codes';
import { DatabaseFile, readAt, sizeOf } from './database-file';
import type { OpenFile } from './open-file';

const PAGES_PER_STEP = 500;
const PATIENCE_MS = 5_000;
const RETRY_MS = 50;
/** By the first byte of a b-tree page. */
const HEADER_BYTES = new Map([
  [2, 12],
  [5, 12],
  [10, 8],
  [13, 8],
]);
/** Other pages begin with a page number, which below this cannot be taken for such a byte. */
const MAX_PAGES = 2 ** 25;
/** SQLite keeps its locks here, and Windows lets nobody read them. */
const LOCK_POSITION = 2 ** 30;

interface Layout {
  pageSize: number;
  pages: number;
  /** The distance between the pointer maps of a file with `auto_vacuum`; else 0. */
  mapEvery: number;
}

function tracesLeft(cause: string): AgentError {
  return new AgentError('storage-error', `The data is deleted, but its text may still be in the files: ${cause}`);
}

function layoutOf({ descriptor, path }: DatabaseFile): Layout {
  const header = readAt(descriptor, 0, 100);
  const pageSize = header.readUInt16BE(16) === 1 ? 65_536 : header.readUInt16BE(16);
  const pages = Math.floor(sizeOf(path) / pageSize);
  if (pages >= MAX_PAGES) throw tracesLeft('the database is too large to be wiped in place. Run VACUUM on it.');
  const usable = pageSize - header.readUInt8(20);
  return { pageSize, pages, mapEvery: header.readUInt32BE(52) === 0 ? 0 : Math.floor(usable / 5) + 1 };
}

/** The first page is left out: it holds only the schema. */
function wipePage({ descriptor }: DatabaseFile, { pageSize, pages, mapEvery }: Layout, number: number): void {
  const position = (number - 1) * pageSize;
  if (number < 2 || number > pages || position === LOCK_POSITION) return;
  const isMap = (at: number): boolean => mapEvery > 0 && (at - 2) % mapEvery === 0;
  // A map that would fall on the locks follows them.
  if (isMap(number) || (position - pageSize === LOCK_POSITION && isMap(number - 1))) return;
  const page = readAt(descriptor, position, pageSize);
  const headerBytes = HEADER_BYTES.get(page.readUInt8(0));
  if (headerBytes === undefined) return;
  const start = headerBytes + 2 * page.readUInt16BE(3);
  const gap = page.subarray(start, page.readUInt16BE(5) || 65_536);
  const zeros = Buffer.alloc(gap.length);
  if (!gap.equals(zeros)) writeSync(descriptor, zeros, 0, zeros.length, position + start);
}

/** Returns the file's number of pages, or null while another program is in the way. */
function wipeStep({ database, file, log, health }: OpenFile, first: number, written: Set<number>): number | null {
  health.checkFile();
  if (!log.empty()) return null;
  try {
    // With the write lock and an empty log, nobody else can write to the file.
    database.exec('begin immediate');
    if (sizeOf(file.log) > 0) return null;
    const layout = layoutOf(file);
    for (let number = first; number < first + PAGES_PER_STEP; number++) wipePage(file, layout, number);
    // A write may have moved a page that was not wiped yet to a place that was.
    for (const number of written) wipePage(file, layout, number);
    written.clear();
    return layout.pages;
  } catch (error) {
    if (isLocked(error)) return null;
    throw error;
  } finally {
    if (database.inTransaction) database.exec('rollback');
    // A cached page would be written back with its gap as it was.
    database.pragma('shrink_memory');
    file.remember();
  }
}

/** Zeroes the gap of every page, in short steps and with no need for free space. One run at a time. */
export async function wipeGaps(open: OpenFile, betweenSteps: () => Promise<void>): Promise<void> {
  const { database, file, log, alone } = open;
  const written = (log.watched = new Set());
  const checkpointPages = Number(database.pragma('wal_autocheckpoint', { simple: true }));
  database.pragma('wal_autocheckpoint = 0');
  try {
    let deadline = performance.now() + PATIENCE_MS;
    for (let first = 1, total = 1; first <= total; await betweenSteps()) {
      const pages = await alone(() => wipeStep(open, first, written));
      if (pages !== null) [first, total, deadline] = [first + PAGES_PER_STEP, pages, performance.now() + PATIENCE_MS];
      else if (performance.now() < deadline) await sleep(RETRY_MS);
      else throw tracesLeft('another program is reading the database. Close that program and run this again.');
    }
    await promisify(fdatasync)(file.descriptor);
  } finally {
    log.watched = undefined;
    database.pragma(`wal_autocheckpoint = ${checkpointPages}`);
  }
}
