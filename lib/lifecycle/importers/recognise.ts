import { looksLikeJson } from './foreign-file';
import { isOwnExport } from './json-records';
import { headOfFile } from './text-file';

/** Whether the file is another program's, by its content. This package's own export has its own checks. */
export async function isForeign(file: string): Promise<boolean> {
  return !looksLikeJson(await headOfFile(file)) || !(await isOwnExport(file));
}
