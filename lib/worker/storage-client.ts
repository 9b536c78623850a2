import { EventEmitter } from 'node:events';
import { join } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import { Worker } from 'node:worker_threads';
import { type BirpcReturn, createBirpc } from 'birpc';
import { AgentError, messageOf } from '../common/agent-error';
import type { Change, StorageConfig } from '../storage/engine';
import type { Operations } from './operations';
import type { ClientFunctions, Progress, ThreadFunctions } from './protocol';

export type OperationName = keyof Operations;
export type RequestOf<N extends OperationName> =
  Parameters<Operations[N]> extends [unknown, infer R, ...unknown[]] ? R : object;
export type ResultOf<N extends OperationName> = Awaited<ReturnType<Operations[N]>>;

interface Thread {
  rpc: BirpcReturn<ThreadFunctions, ClientFunctions>;
  exited: Promise<void>;
}

/** By default, the space for short-lived objects alone grows to 48 MB, which a small machine would miss. */
const THREAD_LIMITS = { maxYoungGenerationSizeMb: 12 };

const clients = new Map<string, StorageClient>();

/** Changes to any open database. Its last ones come while it closes, when its nodes are already gone. */
export const memoryChanges = new EventEmitter<{ change: [Change] }>();

/** The typed door to one database's worker thread. Everyone who names the same database shares one. */
export class StorageClient {
  /** Tells databases apart without naming one. */
  readonly id = clients.size;
  private users = 0;
  private thread: Thread | undefined;
  private closed: Promise<void> | undefined;
  private nextProgressId = 0;
  private readonly progressListeners = new Map<number, (progress: Progress) => void>();

  private constructor(private readonly config: StorageConfig) {}

  /** Every `acquire` or `retain` needs its `release`. */
  static acquire(config: StorageConfig): StorageClient {
    const client = clients.get(keyOf(config)) ?? new StorageClient(config);
    clients.set(keyOf(config), client);
    return client.retain();
  }

  retain(): this {
    this.users += 1;
    return this;
  }

  /** The last release waits until running operations have ended and the database is closed. */
  async release(): Promise<void> {
    this.users -= 1;
    if (this.users > 0 || !this.thread) return;
    const { rpc, exited } = this.thread;
    this.thread = undefined;
    this.closed = exited.then(() => (this.closed = undefined));
    void rpc.close();
    await this.closed;
  }

  async call<N extends OperationName>(
    name: N,
    request: RequestOf<N>,
    onProgress?: (progress: Progress) => void,
  ): Promise<ResultOf<N>> {
    // Two threads never have one SQLite file open, not even during a deploy.
    if (this.closed) await this.closed;
    if (this.users === 0)
      throw new AgentError('interrupted', 'The flow was stopped or redeployed. Send the message again.');
    this.thread ??= this.startThread();
    const progressId = onProgress && this.nextProgressId++;
    if (onProgress && progressId !== undefined) this.progressListeners.set(progressId, onProgress);
    try {
      const outcome = await this.thread.rpc.run(name, request, progressId);
      // Node.js takes a port's messages for as long as they keep coming, so a caller that reads page after page
      // would keep timers and sockets waiting.
      await setImmediate();
      if ('error' in outcome) throw new AgentError(outcome.error.code, outcome.error.message);
      return outcome.value as ResultOf<N>;
    } finally {
      if (progressId !== undefined) this.progressListeners.delete(progressId);
    }
  }

  private startThread(): Thread {
    const worker = new Worker(join(__dirname, 'thread.js'), { workerData: this.config, resourceLimits: THREAD_LIMITS });
    const functions: ClientFunctions = {
      changed: (change) => void memoryChanges.emit('change', change),
      progressed: (progressId, progress) => this.progressListeners.get(progressId)?.(progress),
    };
    const rpc = createBirpc<ThreadFunctions, ClientFunctions>(functions, {
      post: (data) => worker.postMessage(data),
      on: (listener) => worker.on('message', listener),
      eventNames: ['close'],
      timeout: -1,
    });
    let cause = 'it was closed';
    worker.on('error', (error) => (cause = messageOf(error)));
    const exited = new Promise<void>((resolve) => {
      worker.once('exit', () => {
        if (this.thread?.rpc === rpc) this.thread = undefined;
        rpc.$close(
          new AgentError('storage-error', `The storage thread stopped: ${cause}. The next message starts it again.`),
        );
        resolve();
      });
    });
    return { rpc, exited };
  }
}

function keyOf(config: StorageConfig): string {
  return config.engine === 'sqlite' ? `sqlite:${config.file}` : `postgres:${config.url}`;
}
