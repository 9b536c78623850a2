import { EventEmitter } from 'node:events';
import { join } from 'node:path';
import { setImmediate, setTimeout as sleep } from 'node:timers/promises';
import { Worker } from 'node:worker_threads';
import { type BirpcReturn, createBirpc } from 'birpc';
import { AgentError, InternalError, messageOf } from '../common/agent-error';
import type { Change, StorageConfig, Trouble } from '../storage/engine';
import { LockedError } from '../storage/error-codes';
import type { Operations } from './operations';
import type { ClientFunctions, Outcome, Progress, ThreadFunctions } from './protocol';

export type OperationName = keyof Operations;
export type RequestOf<N extends OperationName> =
  Parameters<Operations[N]> extends [unknown, infer R, ...unknown[]] ? R : object;
export type ResultOf<N extends OperationName> = Awaited<ReturnType<Operations[N]>>;

interface Thread {
  rpc: BirpcReturn<ThreadFunctions, ClientFunctions>;
  exited: Promise<void>;
}

/** By default, the space for short-lived objects grows to 48 MB, which a small machine would miss. At 12, turns slow by 5%. */
const THREAD_LIMITS = { maxYoungGenerationSizeMb: 24 };
const LOCKED_RETRY_MS = 100;

const clients = new Map<string, StorageClient>();

/** Changes to any open database. Its last ones come while it closes, when its nodes are already gone. */
export const memoryChanges = new EventEmitter<{ change: [Change] }>();

/** The typed door to one database's worker thread. Everyone who names the same database shares one. */
export class StorageClient {
  /** Tells databases apart without naming one. */
  readonly id = clients.size;
  /** Why the database takes no writes, as far as is known. */
  trouble: Trouble | null = null;
  private readonly troubleListeners = new Set<() => void>();
  private users = 0;
  private thread: Thread | undefined;
  private closed: Promise<void> | undefined;
  private nextProgressId = 0;
  private readonly progressListeners = new Map<number, (progress: Progress) => void>();

  private constructor(private readonly config: StorageConfig) {}

  get engine(): StorageConfig['engine'] {
    return this.config.engine;
  }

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
      if ('error' in outcome) throw errorFrom(outcome.error);
      return outcome.value as ResultOf<N>;
    } finally {
      if (progressId !== undefined) this.progressListeners.delete(progressId);
    }
  }

  /** Waits out another program's lock until `signal` aborts. Only for an operation that is one transaction. */
  async callPatiently<N extends OperationName>(
    name: N,
    request: RequestOf<N>,
    signal: AbortSignal,
  ): Promise<ResultOf<N>> {
    for (;;) {
      try {
        return await this.call(name, request);
      } catch (error) {
        if (!(error instanceof LockedError)) throw error;
      }
      await sleep(LOCKED_RETRY_MS);
      signal.throwIfAborted();
    }
  }

  /** Calls the listener whenever `trouble` changes. Returns the way to end that. */
  onTrouble(listener: () => void): () => void {
    this.troubleListeners.add(listener);
    return () => void this.troubleListeners.delete(listener);
  }

  private setTrouble(trouble: Trouble | null): void {
    if (trouble === this.trouble) return;
    this.trouble = trouble;
    for (const listener of this.troubleListeners) listener();
  }

  private startThread(): Thread {
    const worker = new Worker(join(__dirname, 'thread.js'), { workerData: this.config, resourceLimits: THREAD_LIMITS });
    const functions: ClientFunctions = {
      changed: (change) => void memoryChanges.emit('change', change),
      troubled: (trouble) => this.setTrouble(trouble),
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
        this.setTrouble(null);
        rpc.$close(
          new AgentError('storage-error', `The storage thread stopped: ${cause}. The next message starts it again.`),
        );
        resolve();
      });
    });
    return { rpc, exited };
  }
}

function errorFrom({ code, message, stack, isLocked }: Extract<Outcome, { error: unknown }>['error']): AgentError {
  if (isLocked) return new LockedError(message);
  // Its message is already worded for the flow, and its stack is that of the thread.
  if (code === 'internal-error') return Object.assign(new InternalError(message), { message, stack });
  return new AgentError(code, message);
}

function keyOf(config: StorageConfig): string {
  return config.engine === 'sqlite' ? `sqlite:${config.file}` : `postgres:${config.url}`;
}
