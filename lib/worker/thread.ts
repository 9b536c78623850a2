import { type MessagePort, parentPort, workerData } from 'node:worker_threads';
import { createBirpc } from 'birpc';
import type { MemoryRef } from '../memory/memory-ref';
import type { StorageConfig } from '../storage/engine';
import { openStorage, type Storage } from '../storage/storage';
import { toStorageError } from '../storage/storage-error';
import { operations } from './operations';
import type { ClientFunctions, Operation, Outcome, Progress, ThreadFunctions } from './protocol';

const config = workerData as StorageConfig;
const port = parentPort as MessagePort;
const closing = new AbortController();
const running = new Set<Promise<Outcome>>();
let opening: Promise<Storage> | undefined;

/** A failed attempt is forgotten, so the next operation tries again and a database that comes back needs no deploy. */
function open(): Promise<Storage> {
  opening ??= openStorage(config, { closing: closing.signal, onChange: (change) => void client.changed(change) }).catch(
    (error: unknown) => {
      opening = undefined;
      throw error;
    },
  );
  return opening;
}

async function execute(name: string, request: unknown, progressId?: number): Promise<Outcome> {
  try {
    const storage = await open();
    const { memory } = request as { memory?: MemoryRef };
    if (memory) {
      await storage.ensureStore('facts', memory.factsStore);
      await storage.ensureStore('events', memory.eventsStore);
    }
    const report = (progress: Progress): void => {
      if (progressId !== undefined) void client.progressed(progressId, progress);
    };
    const operation: Operation = operations[name as keyof typeof operations];
    return { value: await operation(storage, request as never, report) };
  } catch (error) {
    const { code, message } = toStorageError(error, config);
    return { error: { code, message } };
  }
}

/** The thread ends by itself once nothing is open. Terminating it during a statement could abort the process. */
async function close(): Promise<void> {
  closing.abort();
  await Promise.all(running);
  await opening?.then((storage) => storage.close()).catch(() => {});
  setImmediate(() => port.close());
}

const functions: ThreadFunctions = {
  run(name, request, progressId) {
    const outcome = execute(name, request, progressId).finally(() => running.delete(outcome));
    running.add(outcome);
    return outcome;
  },
  close: () => void close(),
};

const client = createBirpc<ClientFunctions, ThreadFunctions>(functions, {
  post: (data) => port.postMessage(data),
  on: (listener) => port.on('message', listener),
  eventNames: ['changed', 'progressed'],
});
