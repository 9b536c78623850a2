import { spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, mkdtempSync, readdirSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { PACKAGE_NAME, PACKAGE_ROOT, type Runtime } from './node-red';
import { pack } from './pack';
import { runCommand } from './run-command';

const CACHE = join(PACKAGE_ROOT, '.cache');
const NODE_RED_VERSION = '5.0.7';
const NODE_MAJOR = 22;

function isRecent(node: string): boolean {
  const { stdout } = spawnSync(node, ['--print', 'process.versions.node'], { encoding: 'utf8' });
  return Number.parseInt(stdout) >= NODE_MAJOR;
}

async function recentNode(): Promise<string> {
  const chosen = process.env.AGENT_TEST_NODE;
  if (chosen && !isRecent(chosen))
    throw new Error(`AGENT_TEST_NODE (${chosen}) is not Node.js ${NODE_MAJOR} or later.`);
  const prefix = join(CACHE, `node-${NODE_MAJOR}`);
  const cached = join(prefix, 'bin', 'node');
  const found = chosen || [process.execPath, cached].find(isRecent);
  if (found) return found;
  if (spawnSync('micromamba', ['--version']).error) {
    throw new Error(
      `Node-RED 5 needs Node.js ${NODE_MAJOR} or later. Set AGENT_TEST_NODE to such a binary, or install micromamba.`,
    );
  }
  await runCommand(
    'micromamba',
    ['create', '-y', '-p', prefix, '-c', 'conda-forge', `nodejs=${NODE_MAJOR}`],
    PACKAGE_ROOT,
  );
  return cached;
}

/** Installs Node-RED 5 and the packed package in .cache/. Later calls install only what has changed. */
export async function prepareNodeRed5(): Promise<Required<Runtime>> {
  const node = await recentNode();
  const folder = join(CACHE, `node-red-${NODE_RED_VERSION}`);
  mkdirSync(folder, { recursive: true });

  // npm takes a tarball of the same name for the same content, so the name holds the checksum.
  const draft = mkdtempSync(join(CACHE, 'pack-'));
  const tarball = await pack(draft);
  const name = `package-${tarball.shasum}.tgz`;
  renameSync(tarball.path, join(folder, name));
  rmSync(draft, { recursive: true });

  const installed = join(folder, `${name}.installed`);
  if (!existsSync(installed)) {
    const dependencies = { 'node-red': NODE_RED_VERSION, [PACKAGE_NAME]: `file:${name}` };
    writeFileSync(join(folder, 'package.json'), JSON.stringify({ private: true, dependencies }, null, 2));
    await runCommand(
      'npm',
      ['install', '--engine-strict', '--prefer-offline', '--no-audit', '--no-fund'],
      folder,
      node,
    );
    const outdated = readdirSync(folder).filter(
      (file) => file.startsWith('package-') && file.includes('.tgz') && file !== name,
    );
    for (const file of outdated) rmSync(join(folder, file), { force: true });
    writeFileSync(installed, '');
  }
  return { node, nodeRed: folder };
}

/** The environment that makes `startNodeRed` use this runtime. */
export function environmentOf({ node = '', nodeRed = '' }: Runtime): Record<string, string> {
  return { AGENT_TEST_NODE: node, AGENT_TEST_NODE_RED: nodeRed };
}
