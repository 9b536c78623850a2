import type { ErrorCode } from '../common/agent-error';
import type { Change, Trouble } from '../storage/engine';
import type { Storage } from '../storage/storage';

/** How far long work has come. */
export interface Progress {
  step: string;
  done: number;
  total?: number;
}

/** Runs in the thread. If its request has a `memory`, that memory's stores exist by then. */
export type Operation = (storage: Storage, request: never, report: (progress: Progress) => void) => Promise<unknown>;

/** Errors lose their code when they cross threads, so they travel as values. */
export type Outcome =
  { value: unknown } | { error: { code: ErrorCode; message: string; stack?: string; isLocked: boolean } };

export interface ThreadFunctions {
  run(name: string, request: unknown, progressId?: number): Promise<Outcome>;
  close(): void;
}

export interface ClientFunctions {
  changed(change: Change): void;
  troubled(trouble: Trouble | null): void;
  progressed(progressId: number, progress: Progress): void;
}
