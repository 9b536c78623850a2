import { AgentError } from '../common/agent-error';

/** Another program holds the database's write lock. Nothing was written, so the same call can be made again. */
export class LockedError extends AgentError {
  constructor(message: string) {
    super('storage-error', message);
  }
}

export function codeOf(error: unknown): string {
  return error instanceof Error && 'code' in error ? String(error.code) : '';
}

export function isLocked(error: unknown): boolean {
  return codeOf(error).startsWith('SQLITE_BUSY');
}

/** A quota, or a limit on a file's size, shows as a failed write. */
export function isFull(error: unknown): boolean {
  return /^(SQLITE_(FULL|IOERR_(WRITE|SHMSIZE))|ENOSPC|EDQUOT|EFBIG)$/.test(codeOf(error));
}
