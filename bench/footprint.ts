// npm run bench:footprint -- [tarball of another release …]
// Installs as the Palette Manager does, but runs no scripts, so SQLite's native binary is not counted.
import { readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { basename, join, resolve } from 'node:path';
import { PACKAGE_NAME } from '../harness/node-red';
import { pack } from '../harness/pack';
import { runCommand } from '../harness/run-command';
import { scratchFolder } from '../harness/storage';
import { runScript } from '../scripts/run-script';

const INSTALL = ['install', '--omit=dev', '--engine-strict', '--ignore-scripts', '--no-audit', '--prefer-offline'];
const LOADS = 5;
const LARGEST = 8;
const MB = 1e6;

/** What Node-RED does with every installed package at its start, whether or not a flow uses it. */
const LOAD_SCRIPT = `
  const [before, started] = [process.memoryUsage().rss, performance.now()];
  for (const file of process.argv.slice(1)) require(file);
  const [ms, bytes] = [performance.now() - started, process.memoryUsage().rss - before];
  console.log(JSON.stringify({ ms, bytes, files: Object.keys(require.cache) }));`;

interface Load {
  ms: number;
  bytes: number;
  files: string[];
}

const packageOf = (path: string): string => /.*node_modules\/((?:@[^/]+\/)?[^/]+)/.exec(path)?.[1] ?? '';

function bytesByPackage(folder: string): Map<string, number> {
  const sizes = new Map<string, number>();
  for (const entry of readdirSync(folder, { recursive: true, withFileTypes: true })) {
    const path = join(entry.parentPath, entry.name);
    if (entry.isFile()) sizes.set(packageOf(path), (sizes.get(packageOf(path)) ?? 0) + statSync(path).size);
  }
  return sizes;
}

async function medianLoad(root: string): Promise<Load> {
  const manifest = JSON.parse(readFileSync(join(root, 'package.json'), 'utf8'));
  const { nodes, plugins } = manifest['node-red'] as Record<string, Record<string, string>>;
  const entries = Object.values({ ...nodes, ...plugins }).map((file) => join(root, file));
  const loads: Load[] = [];
  for (let run = 0; run < LOADS; run++) {
    loads.push(JSON.parse(await runCommand(process.execPath, ['-e', LOAD_SCRIPT, ...entries], root)));
  }
  return loads.sort((a, b) => a.ms - b.ms)[Math.floor(LOADS / 2)]!;
}

async function report(tarball: string): Promise<void> {
  const folder = scratchFolder();
  writeFileSync(join(folder, 'package.json'), '{}');
  await runCommand('npm', [...INSTALL, tarball], folder);
  const sizes = [...bytesByPackage(join(folder, 'node_modules'))].sort(([, a], [, b]) => b - a);
  const inMb = (bytes: number): string => `${(bytes / MB).toFixed(1)} MB`;
  const largest = sizes.slice(0, LARGEST).map(([name, bytes]) => `${name} ${inMb(bytes)}`);
  const { ms, bytes, files } = await medianLoad(join(folder, 'node_modules', PACKAGE_NAME));
  const loaded = [...new Set(files.map(packageOf))].filter((name) => name !== PACKAGE_NAME);
  console.log(`\n${basename(tarball)}, on Node.js ${process.version}`);
  console.log(`  Installed: ${inMb(sizes.reduce((sum, [, size]) => sum + size, 0))} in ${sizes.length} packages`);
  console.log(`  Largest: ${largest.join(', ')}`);
  console.log(`  Loading the nodes: ${Math.round(ms)} ms and ${inMb(bytes)} resident (median of ${LOADS})`);
  console.log(`  Loaded with them: ${loaded.join(', ')}`);
}

runScript(async () => {
  const others = process.argv.slice(2).map((path) => resolve(path));
  for (const tarball of [...others, (await pack(scratchFolder())).path]) await report(tarball);
});
