import { type ChildProcess, fork } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdirSync, mkdtempSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, dirname, join, resolve } from 'node:path';
import { isRecord } from '../lib/common/json';
import type { Credentials, FlowNode } from './flow-node';
import type { ChildReport, DeployOrder } from './node-red-child';

export const PACKAGE_NAME = 'node-red-contrib-agent-memory';
export const PACKAGE_ROOT = resolve(__dirname, '../..');

export interface Runtime {
  /** A Node.js binary. */
  node?: string;
  /** A folder whose node_modules holds node-red. This package is installed in its subfolder `package`. */
  nodeRed?: string;
}

/** Not beside Node-RED, which would load it from there even with an empty user directory. */
export function packageFolderOf({ nodeRed }: Runtime): string {
  return nodeRed ? resolve(nodeRed, 'package', 'node_modules', PACKAGE_NAME) : PACKAGE_ROOT;
}

export interface NodeRedOptions {
  /** Left out, the flows already in `userDir` run. */
  flows?: FlowNode[];
  credentials?: Credentials;
  /** A folder of the caller's, which `dispose` leaves in place. */
  userDir?: string;
  settings?: Record<string, unknown>;
  env?: Record<string, string>;
  runtime?: Runtime;
  /** False leaves this package out of the user directory. */
  linkPackage?: boolean;
}

export interface NodeRed {
  /** Both end without a slash. */
  readonly url: string;
  readonly adminUrl: string;
  readonly userDir: string;
  readonly pid: number;
  /** Everything printed so far, across restarts. */
  log(): string;
  deploy(flows: FlowNode[], type?: DeployOrder['deploymentType'], credentials?: Credentials): Promise<void>;
  /** Posts JSON to `url + path`. The answer is parsed if it is JSON. */
  post(path: string, body?: unknown): Promise<{ status: number; body: unknown }>;
  stop(): Promise<void>;
  kill(): Promise<void>;
  restart(): Promise<void>;
  dispose(): Promise<void>;
}

/** What a Node-RED can do without a process of its own. */
export type FlowHost = Omit<NodeRed, 'pid' | 'kill'>;

function writeSettings(userDir: string, settings: Record<string, unknown> = {}): void {
  const editorTheme = isRecord(settings.editorTheme) ? settings.editorTheme : {};
  const merged = {
    uiHost: '127.0.0.1',
    flowFile: 'flows.json',
    credentialSecret: false,
    telemetry: { enabled: false, updateNotification: false },
    ...settings,
    editorTheme: { tours: false, palette: { catalogues: [] }, ...editorTheme },
  };
  writeFileSync(join(userDir, 'settings.js'), `module.exports = ${JSON.stringify(merged, null, 2)};\n`);
}

export function linkPackage(userDir: string, packageFolder: string): void {
  const link = join(userDir, 'node_modules', PACKAGE_NAME);
  if (existsSync(link)) return;
  mkdirSync(dirname(link), { recursive: true });
  symlinkSync(packageFolder, link, 'junction');
}

function prepareUserDir(userDir: string, packageFolder: string, options: NodeRedOptions): void {
  mkdirSync(userDir, { recursive: true });
  if (options.linkPackage !== false) linkPackage(userDir, packageFolder);
  writeSettings(userDir, options.settings);
  if (options.flows) writeFileSync(join(userDir, 'flows.json'), JSON.stringify(options.flows));
  if (options.credentials) writeFileSync(join(userDir, 'flows_cred.json'), JSON.stringify(options.credentials));
}

/** Resolves with the port when the child's flows have next started. */
function flowsStarted(child: ChildProcess, log: () => string): Promise<number> {
  return new Promise((succeed, fail) => {
    function settle(report: ChildReport): void {
      child.off('message', settle).off('close', onClose).off('error', fail);
      if ('port' in report) succeed(report.port);
      else fail(new Error(`Node-RED did not start its flows: ${report.failure}\n${log()}`));
    }
    const onClose = (code: number | null): void => settle({ failure: `it exited with code ${code}` });
    child.on('message', settle).on('close', onClose).on('error', fail);
  });
}

export async function post(url: string, body: unknown): ReturnType<NodeRed['post']> {
  const headers = { 'content-type': 'application/json', connection: 'close' };
  const response = await fetch(url, { method: 'POST', headers, body: JSON.stringify(body) });
  const isJson = response.headers.get('content-type')?.includes('json');
  return { status: response.status, body: await (isJson ? response.json() : response.text()) };
}

/** Starts a real Node-RED process with this package, and resolves when its flows run. */
export async function startNodeRed(options: NodeRedOptions = {}): Promise<NodeRed> {
  const runtime = options.runtime ?? { node: process.env.AGENT_TEST_NODE, nodeRed: process.env.AGENT_TEST_NODE_RED };
  const execPath = runtime.node || process.execPath;
  const modules = resolve(runtime.nodeRed || PACKAGE_ROOT, 'node_modules');
  const userDir = options.userDir ?? mkdtempSync(join(tmpdir(), 'agent-node-red-'));
  prepareUserDir(userDir, packageFolderOf(runtime), options);

  let child: ChildProcess;
  let closed: Promise<unknown>;
  let port = 0;
  let output = '';
  const log = (): string => output;

  async function start(): Promise<void> {
    const env = {
      ...process.env,
      // The Palette Manager's npm must build for the Node.js that runs Node-RED.
      PATH: dirname(execPath) + delimiter + process.env.PATH,
      AGENT_TEST_NODE_RED_FOLDER: join(modules, 'node-red'),
      ...options.env,
    };
    const args = ['--userDir', userDir, '--settings', join(userDir, 'settings.js'), '--port', String(port)];
    child = fork(join(__dirname, 'node-red-child.js'), args, { execPath, execArgv: [], env, silent: true });
    // With no listener, the report of a deploy from the editor would be kept, and taken for that of the next `deploy`.
    child.on('message', () => {});
    closed = once(child, 'close').catch(() => undefined);
    for (const stream of [child.stdout, child.stderr])
      stream?.setEncoding('utf8').on('data', (text) => (output += text));
    port = await flowsStarted(child, log);
  }

  async function end(signal: NodeJS.Signals): Promise<void> {
    child.kill(signal);
    await closed;
  }

  async function dispose(): Promise<void> {
    await end('SIGKILL');
    if (!options.userDir) rmSync(userDir, { recursive: true, force: true });
  }

  await start().catch(async (error: unknown) => {
    await dispose();
    throw error;
  });
  const url = `http://127.0.0.1:${port}`;
  const adminRoot = String(options.settings?.httpAdminRoot ?? '').replace(/^\/|\/$/g, '');

  return {
    url,
    adminUrl: adminRoot ? `${url}/${adminRoot}` : url,
    userDir,
    get pid() {
      return child.pid!;
    },
    log,
    async deploy(flows, deploymentType = 'full', credentials) {
      const started = flowsStarted(child, log);
      child.send({ deploymentType, flows: { flows, credentials } } satisfies DeployOrder);
      await started;
    },
    post: (path, body = {}) => post(url + path, body),
    stop: () => end('SIGTERM'),
    kill: () => end('SIGKILL'),
    restart: () => end('SIGTERM').then(start),
    dispose,
  };
}
