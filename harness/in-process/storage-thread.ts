// Starting a real storage thread loads its libraries again, which is most of what a short test costs.
import { EventEmitter } from 'node:events';
import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { compileFunction } from 'node:vm';
import threads, { type WorkerOptions } from 'node:worker_threads';
import { PACKAGE_ROOT } from '../node-red';
import { SqliteOnProcessClock } from './database-clock';

const ENTRY = join(PACKAGE_ROOT, 'dist/lib/worker/thread.js');
const compiled = new Map<string, ReturnType<typeof compileFunction>>();
const resolved = new Map<string, string>();
const running = new Set<InlineThread>();

/** Node.js would look at the disk again for each of a thousand imports, at every start. */
function resolveOnce(from: string, name: string): string {
  const key = `${from}\n${name}`;
  if (!resolved.has(key)) resolved.set(key, createRequire(from).resolve(name));
  return resolved.get(key)!;
}

/** Runs our modules anew, as a thread would, so that none keeps its state. Libraries stay loaded. */
function runAfresh(entry: string, replacements: Record<string, unknown>): void {
  const modules = new Map<string, { exports: unknown }>();
  function load(filename: string): unknown {
    if (modules.has(filename)) return modules.get(filename)!.exports;
    const module = { exports: {} };
    modules.set(filename, module);
    const usual = createRequire(filename);
    const need = (name: string): unknown =>
      replacements[name] ?? (/^\.(?!.*\.json$)/.test(name) ? load(resolveOnce(filename, name)) : usual(name));
    if (!compiled.has(filename)) {
      const parameters = ['module', 'exports', 'require', '__filename', '__dirname'];
      compiled.set(filename, compileFunction(readFileSync(filename, 'utf8'), parameters, { filename }));
    }
    compiled.get(filename)!(module, module.exports, Object.assign(need, usual), filename, dirname(filename));
    return module.exports;
  }
  load(entry);
}

/** The storage thread's own code on this thread. It still talks through a port, so all that crosses is copied. */
class InlineThread extends EventEmitter {
  /** The ids of the calls that have no answer yet. */
  readonly calls = new Set<unknown>();
  private readonly port: threads.MessagePort;

  constructor({ workerData }: WorkerOptions) {
    super();
    const { port1, port2: parentPort } = new threads.MessageChannel();
    this.port = port1;
    running.add(this);
    port1.on('message', (message: { i?: string }) => {
      this.calls.delete(message.i);
      this.emit('message', message);
    });
    port1.on('close', () => {
      running.delete(this);
      this.emit('exit', 0);
    });
    runAfresh(ENTRY, {
      'node:worker_threads': { ...threads, parentPort, workerData: structuredClone(workerData) },
      'better-sqlite3': SqliteOnProcessClock,
    });
  }

  postMessage(message: { i?: string }): void {
    if (message.i) this.calls.add(message.i);
    this.port.postMessage(message);
  }
}

export function isStorageBusy(): boolean {
  return [...running].some(({ calls }) => calls.size > 0);
}

/** While it lasts, this process runs storage on its main thread. Returns the way to end that. */
export function inlineStorageThreads(): () => void {
  const { Worker } = threads;
  threads.Worker = new Proxy(Worker, {
    construct: (_, [file, options]: [string, WorkerOptions]) =>
      file === ENTRY ? new InlineThread(options) : new Worker(file, options),
  });
  return () => void (threads.Worker = Worker);
}
