import { type ChildProcess, execFile, execFileSync, spawn, spawnSync } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { chownSync, existsSync, mkdtempSync, readdirSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { promisify } from 'node:util';
import { Client } from 'pg';
import { freePort } from './free-port';

export interface Postgres {
  url: string;
  /** Ends every connection and keeps the data. */
  stop(): Promise<void>;
  /** Ends the server with no checkpoint, so that the next start has to recover. */
  crash(): Promise<void>;
  start(): Promise<void>;
  dispose(): Promise<void>;
}

const DEBIAN_FOLDER = '/usr/lib/postgresql';

function findBinaries(): string {
  const versions = existsSync(DEBIAN_FOLDER) ? readdirSync(DEBIAN_FOLDER) : [];
  const folder = [
    ...(process.env.PATH ?? '').split(delimiter),
    spawnSync('pg_config', ['--bindir'], { encoding: 'utf8' }).stdout?.trim(),
    ...versions.sort((a, b) => Number(b) - Number(a)).map((version) => join(DEBIAN_FOLDER, version, 'bin')),
  ].find((path) => path && existsSync(join(path, 'initdb')) && existsSync(join(path, 'postgres')));
  if (folder) return folder;
  throw new Error('PostgreSQL was not found. Install it and put initdb on PATH, or set AGENT_TEST_POSTGRES_URL.');
}

/** PostgreSQL refuses to run as root. */
function serverAccount(): { uid: number; gid: number } | undefined {
  if (process.getuid?.() !== 0) return undefined;
  const name = spawnSync('id', ['postgres']).status === 0 ? 'postgres' : 'nobody';
  const id = (flag: string): number => Number(execFileSync('id', [flag, name], { encoding: 'utf8' }));
  return { uid: id('-u'), gid: id('-g') };
}

export async function execute(url: string, statement: string): Promise<void> {
  const client = new Client(url);
  await client.connect();
  await client.query(statement).finally(() => client.end());
}

/** Creates an empty database on the server and returns its URL. */
export async function freshDatabaseUrl(serverUrl: string): Promise<string> {
  const name = `agent_test_${randomBytes(8).toString('hex')}`;
  await execute(serverUrl, `CREATE DATABASE ${name}`);
  // Lets a test's clock stand in for the server's.
  await execute(serverUrl, `ALTER DATABASE ${name} SET search_path = public, pg_catalog`);
  const url = new URL(serverUrl);
  url.pathname = `/${name}`;
  return url.href;
}

/** A throwaway server on a free loopback port. It takes any password, so tests can put one in the URL. */
export async function startPostgres(): Promise<Postgres> {
  const binaries = findBinaries();
  const account = serverAccount();
  const folder = mkdtempSync(join(tmpdir(), 'agent-postgres-'));
  if (account) chownSync(folder, account.uid, account.gid);
  const options = { ...account, cwd: folder };
  const cluster = ['-D', folder, '-U', 'postgres', '-A', 'trust', '-E', 'UTF8', '--no-locale', '--no-sync'];
  await promisify(execFile)(join(binaries, 'initdb'), cluster, options);

  const port = await freePort();
  const url = `postgres://postgres@127.0.0.1:${port}/postgres`;
  const settings = ['listen_addresses=127.0.0.1', 'unix_socket_directories=', 'fsync=off', 'max_connections=300'];
  let server: ChildProcess | undefined;
  let exited: Promise<unknown> | undefined;

  async function start(): Promise<void> {
    if (server) return;
    const args = ['-D', folder, '-p', String(port), ...settings.flatMap((setting) => ['-c', setting])];
    server = spawn(join(binaries, 'postgres'), args, { ...options, stdio: ['ignore', 'ignore', 'pipe'] });
    exited = once(server, 'exit').finally(() => (server = undefined));
    let log = '';
    server.stderr?.setEncoding('utf8').on('data', (text: string) => (log = (log + text).slice(-4000)));
    const deadline = Date.now() + 60_000;
    while (server && Date.now() < deadline) {
      try {
        return await execute(url, 'SELECT 1');
      } catch {
        await sleep(50);
      }
    }
    throw new Error(`PostgreSQL did not start:\n${log}`);
  }

  /** SIGINT is PostgreSQL's fast shutdown, and SIGQUIT its immediate one. */
  async function end(signal: 'SIGINT' | 'SIGQUIT'): Promise<void> {
    server?.kill(signal);
    await exited;
  }

  const endWithProcess = (): void => void server?.kill('SIGQUIT');
  process.on('exit', endWithProcess);
  await start();

  return {
    url,
    start,
    stop: () => end('SIGINT'),
    crash: () => end('SIGQUIT'),
    async dispose() {
      process.off('exit', endWithProcess);
      await end('SIGQUIT');
      rmSync(folder, { recursive: true, force: true });
    },
  };
}
