import { spawnSync } from 'node:child_process';
import {
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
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

/** Does nothing if `folder` already has exactly this dependency. */
async function install(folder: string, name: string, source: string, node: string): Promise<void> {
  const manifest = JSON.stringify({ private: true, dependencies: { [name]: source } }, null, 2);
  const installed = join(folder, 'installed.json');
  if (existsSync(installed) && readFileSync(installed, 'utf8') === manifest) return;
  writeFileSync(join(folder, 'package.json'), manifest);
  await runCommand('npm', ['install', '--engine-strict', '--prefer-offline', '--no-audit', '--no-fund'], folder, node);
  writeFileSync(installed, manifest);
}

/** Installs Node-RED 5 and the packed package in .cache/. Later calls install only what has changed. */
export async function prepareNodeRed5(): Promise<Required<Runtime>> {
  const node = await recentNode();
  const nodeRed = join(CACHE, 'node-red-5');
  const folder = join(nodeRed, 'package');
  mkdirSync(folder, { recursive: true });
  await install(nodeRed, 'node-red', NODE_RED_VERSION, node);

  // npm takes a tarball of the same name for the same content, so the name holds the checksum.
  const packed = mkdtempSync(join(CACHE, 'pack-'));
  const tarball = await pack(packed);
  const name = `${tarball.shasum}.tgz`;
  renameSync(tarball.path, join(folder, name));
  rmSync(packed, { recursive: true });
  await install(folder, PACKAGE_NAME, `file:${name}`, node);
  for (const file of readdirSync(folder)) if (file.endsWith('.tgz') && file !== name) rmSync(join(folder, file));
  return { node, nodeRed };
}

/** The environment that makes `startNodeRed` use this runtime. */
export function environmentOf({ node = '', nodeRed = '' }: Runtime): Record<string, string> {
  return { AGENT_TEST_NODE: node, AGENT_TEST_NODE_RED: nodeRed };
}
