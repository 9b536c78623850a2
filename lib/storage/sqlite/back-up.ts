import { mkdir, open, rename, rm, statfs } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import Database from 'better-sqlite3';
import { AgentError, messageOf } from '../../common/agent-error';
import { sizeOf } from './database-file';

const PAGES_PER_STEP = 200;

/** The copy gets its name only once it is whole, so an earlier one of that name is never spoilt. One run at a time. */
export async function backUp(
  database: Database.Database,
  name: string,
  onStep: (done: number, total: number) => void,
): Promise<{ file: string; bytes: number }> {
  const folder = join(dirname(database.name), 'backups');
  const file = join(folder, name);
  const partial = join(folder, `.${basename(database.name)}.partial`);
  const removePartial = (): Promise<unknown> =>
    Promise.all([partial, `${partial}-journal`].map((path) => rm(path, { force: true })));
  await mkdir(folder, { recursive: true, mode: 0o700 });
  await removePartial();
  const { bavail, bsize } = await statfs(folder);
  const needed = sizeOf(database.name) + sizeOf(`${database.name}-wal`);
  if (bavail * bsize < needed) {
    throw new AgentError(
      'storage-error',
      `No backup was made: it needs ${Math.ceil(needed / 1e6)} MB, and the disk of ${folder} is too full. Free some space.`,
    );
  }
  const copy = await open(partial, 'w');
  let syncing: Promise<unknown> | undefined;
  try {
    await database.backup(partial, {
      progress({ totalPages, remainingPages }) {
        onStep(totalPages - remainingPages, totalPages);
        // SQLite syncs the copy at the end, on this thread. By then little is left, and it reports any failure.
        syncing ??= copy
          .datasync()
          .catch(() => {})
          .finally(() => (syncing = undefined));
        return PAGES_PER_STEP;
      },
    });
    // Marked as having no log, the copy is one file, and a log that is left beside it is known to be another's.
    const written = new Database(partial);
    try {
      written.pragma('journal_mode = delete');
    } finally {
      written.close();
    }
    await copy.close();
    await rename(partial, file);
    return { file, bytes: sizeOf(file) };
  } catch (error) {
    await copy.close();
    await removePartial();
    if (error instanceof AgentError) throw error;
    throw new AgentError('storage-error', `No backup was made: ${messageOf(error)}. Check ${folder} and its disk.`);
  }
}
