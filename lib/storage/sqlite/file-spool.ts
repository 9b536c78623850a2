import { existsSync, mkdirSync, readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { v7 as uuid } from 'uuid';
import type { Spool } from '../engine';

/** One file for each entry, in a folder that exists only while it has some. */
export function fileSpool(folder: string): Spool {
  const names = existsSync(folder)
    ? readdirSync(folder)
        .filter((name) => name.endsWith('.json'))
        .sort()
    : [];
  // What a kill has cut off was never confirmed to anyone.
  const partial = join(folder, 'partial');
  rmSync(partial, { force: true });
  return {
    names: () => [...names],
    add(content) {
      const name = `${uuid()}.json`;
      mkdirSync(folder, { recursive: true, mode: 0o700 });
      writeFileSync(partial, content, { flush: true });
      renameSync(partial, join(folder, name));
      names.push(name);
    },
    read: (name) => readFileSync(join(folder, name), 'utf8'),
    remove(name) {
      names.splice(names.indexOf(name), 1);
      rmSync(names.length > 0 ? join(folder, name) : folder, { recursive: true, force: true });
    },
  };
}
