import { type MessagePort, parentPort, workerData } from 'node:worker_threads';
import { createBirpc } from 'birpc';
import type { StorageConfig } from '../storage/engine';
import { LockedError } from '../storage/error-codes';
import { openStorage, type Storage } from '../storage/storage';
import { toStorageError } from '../storage/storage-error';
import type { ClientFunctions, Outcome, Progress, ThreadFunctions } from './protocol';
import { runOperation } from './run-operation';
import type { OperationName } from './storage-client';

const config = workerData as StorageConfig;
const port = parentPort as MessagePort;
const closing = new AbortController();
const running = new Set<Promise<Outcome>>();
let opening: Promise<Storage> | undefined;

/** A failed attempt is forgotten, so the next operation tries again and a database that comes back needs no deploy. */
function open(): Promise<Storage> {
  opening ??= openStorage(config, {
    isOwner: true,
    closing: closing.signal,
    onChange: (change) => void client.changed(change),
    onTrouble: (trouble) => void client.troubled(trouble),
  }).then(
    (storage) => {
      void client.troubled(null);
      return storage;
    },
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
    const report = (progress: Progress): void => {
      if (progressId !== undefined) void client.progressed(progressId, progress);
    };
    return { value: await runOperation(storage, name as OperationName, request as object, report) };
  } catch (error) {
    const failure = toStorageError(error, config);
    const { code, message, stack } = failure;
    return { error: { code, message, stack, isLocked: failure instanceof LockedError } };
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
  eventNames: ['changed', 'troubled', 'progressed'],
});
