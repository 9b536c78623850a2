import { join } from 'node:path';
import { PACKAGE_ROOT } from './node-red';
import { runCommand } from './run-command';

export interface Tarball {
  path: string;
  shasum: string;
  files: string[];
}

/** Packs the built package into `folder`, as it would be published. */
export async function pack(folder: string): Promise<Tarball> {
  const args = ['pack', '--json', '--ignore-scripts', '--foreground-scripts=false', '--pack-destination', folder];
  const report: { filename: string; shasum: string; files: { path: string }[] }[] = JSON.parse(
    await runCommand('npm', args, PACKAGE_ROOT),
  );
  const { filename, shasum, files } = report[0]!;
  return { path: join(folder, filename), shasum, files: files.map(({ path }) => path) };
}
