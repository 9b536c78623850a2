import { NoResultError } from 'kysely';
import { AgentError, InternalError, messageOf } from '../common/agent-error';
import type { StorageConfig } from './engine';
import { codeOf, isLocked, LockedError } from './error-codes';

const REMEDIES: [code: RegExp, remedy: string][] = [
  [
    /^SQLITE_(NOTADB|CORRUPT)/,
    'The file is damaged or is no SQLite database. It was left as it is. Restore a backup, and delete the files that end in -wal and -shm as you do; or choose another file.',
  ],
  [
    /^(SQLITE_FULL|ENOSPC|EDQUOT|EFBIG|53100)/,
    'The disk is full. Free some space, forget what is not needed, or set a retention period.',
  ],
  [/^SQLITE_IOERR/, 'Check that the disk works and is not full.'],
  [
    /^(SQLITE_(READONLY|CANTOPEN|PERM)|EACCES|EPERM|EROFS|ENOTDIR|EEXIST)/,
    'Make the file and its folder writable for Node-RED, or choose another file.',
  ],
  [/^SQLITE_BUSY/, 'Another program is writing to the file. Close it and try again.'],
  [/^(28|3D000|42501)/, 'Check the user, password and database in the URL, and the rights of that user.'],
];

/** A driver's failures are plain errors, or of its own class. */
const OUR_FAULTS = [TypeError, RangeError, ReferenceError, SyntaxError, NoResultError];

/** Turns whatever a driver throws into a `storage-error` that names the cause and the remedy, and never the URL. */
export function toStorageError(error: unknown, config: StorageConfig): AgentError {
  if (error instanceof AgentError) return error;
  if (OUR_FAULTS.some((fault) => error instanceof fault)) return new InternalError(error);
  const code = codeOf(error);
  const remedy = REMEDIES.find(([pattern]) => pattern.test(code))?.[1];
  const cause = messageOf(error).replace(/\.$/, '');
  const message =
    config.engine === 'sqlite'
      ? `The SQLite database ${config.file} failed: ${cause}. ${remedy ?? 'Check the file and its disk.'}`
      : `PostgreSQL failed: ${cause.replaceAll(config.url, '[URL]')}. ${remedy ?? 'Check that the server is running and reachable.'}`;
  return isLocked(error) ? new LockedError(message) : new AgentError('storage-error', message);
}
