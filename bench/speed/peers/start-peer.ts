import { fork } from 'node:child_process';
import { copyFileSync, existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { createBirpc } from 'birpc';
import { runCommand } from '../../../harness/run-command';
import { scratchFolder } from '../../../harness/storage';
import { type Peer, PEERS_FOLDER, type PeerSetup } from './serve';

export interface RunningPeer extends Pick<Peer, 'time'> {
  close(): void;
}

async function installPeers(node: string): Promise<void> {
  const lockfile = join(PEERS_FOLDER, 'package-lock.json');
  const installed = join(PEERS_FOLDER, 'node_modules', '.installed-lock.json');
  if (existsSync(installed) && readFileSync(installed).equals(readFileSync(lockfile))) return;
  await runCommand('npm', ['ci', '--no-audit', '--no-fund'], PEERS_FOLDER, node);
  copyFileSync(lockfile, installed);
}

/** Runs a peer in a process of its own on this Node.js, with telemetry off and its files in a scratch folder. */
export async function startPeer(
  name: 'mastra' | 'mem0',
  node: string,
  setup: Omit<PeerSetup, 'folder'>,
): Promise<RunningPeer> {
  await installPeers(node);
  const folder = scratchFolder();
  // Nothing is inherited, so that no key or provider URL in the environment reaches a peer.
  const env = { HOME: folder, MEM0_DIR: folder, MEM0_TELEMETRY: 'false', MASTRA_TELEMETRY_DISABLED: '1' };
  const child = fork(join(__dirname, `${name}.js`), { execPath: node, cwd: folder, env, serialization: 'advanced' });
  const peer = createBirpc<Peer>(
    {},
    { post: (data) => child.send(data), on: (fn) => child.on('message', fn), timeout: -1 },
  );
  child.once('exit', (code) => peer.$close(new Error(`The ${name} process ended with code ${code}.`)));
  const close = (): void => void child.kill();
  await peer.prepare({ ...setup, folder }).catch((error: unknown) => {
    close();
    throw error;
  });
  return { time: (texts) => peer.time(texts), close };
}
