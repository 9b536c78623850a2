import { closeSync, fstatSync, openSync, readSync, statSync } from 'node:fs';

export function sizeOf(path: string): number {
  return statSync(path, { throwIfNoEntry: false })?.size ?? 0;
}

export function readAt(descriptor: number, position: number, length: number): Buffer {
  const bytes = Buffer.alloc(length);
  return bytes.subarray(0, readSync(descriptor, bytes, 0, length, position));
}

/**
 * Our own handle on the database's file. Close it only after the connection: closing any handle on a file gives up
 * all the locks that the process has on it.
 */
export class DatabaseFile {
  readonly descriptor: number;
  readonly log: string;
  /** As last remembered. */
  size = 0;
  private readonly inode: bigint;
  private logInode: bigint | undefined;
  private modified = 0n;

  constructor(readonly path: string) {
    this.descriptor = openSync(path, 'r+');
    this.log = `${path}-wal`;
    this.inode = fstatSync(this.descriptor, { bigint: true }).ino;
  }

  /** Whether the header says that the file goes with a write-ahead log. That of a backup does not. */
  get usesLog(): boolean {
    return readAt(this.descriptor, 18, 1)[0] === 2;
  }

  /** Takes the files as they are now for our own doing. */
  remember(): void {
    const { mtimeNs, size } = fstatSync(this.descriptor, { bigint: true });
    [this.modified, this.size] = [mtimeNs, Number(size)];
    this.logInode ??= statSync(this.log, { bigint: true, throwIfNoEntry: false })?.ino;
  }

  /** What has happened to the files since `remember`. */
  change(): 'none' | 'written' | 'gone' {
    const [file, log] = [this.path, this.log].map((path) => statSync(path, { bigint: true, throwIfNoEntry: false }));
    if (file?.ino !== this.inode || (this.logInode !== undefined && log?.ino !== this.logInode)) return 'gone';
    return file.mtimeNs === this.modified ? 'none' : 'written';
  }

  close(): void {
    closeSync(this.descriptor);
  }
}
