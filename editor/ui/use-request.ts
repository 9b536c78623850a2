import { useLayoutEffect, useReducer, useRef, useState } from 'preact/hooks';
import type { ApiFailure } from '../panel/tab-props';

export interface Loaded<T> {
  /** The last answer. It stays while a newer one loads, so that nothing on screen jumps. */
  data?: T;
  error?: ApiFailure;
  reload(): void;
}

/**
 * Loads while `active`, and again when an input has changed. One request runs at a time, and changes that come
 * meanwhile make one more, so a busy agent or fast typing cannot pile requests up before a slow database.
 * `isCurrent` says that the answer is for the present inputs.
 */
export function useRequest<T>(
  load: () => Promise<T>,
  active: boolean,
  inputs: unknown[],
): Loaded<T> & { isCurrent: boolean } {
  const [{ data, error, answers }, setState] = useState<Omit<Loaded<T>, 'reload'> & { answers?: unknown[] }>({});
  const [attempt, reload] = useReducer<number, void>((count) => count + 1, 0);
  const line = useRef<{ isBusy: boolean; waiting?: () => Promise<void> }>({ isBusy: false }).current;
  const ask = (): Promise<void> =>
    load().then(
      (answer) => setState({ data: answer, answers: inputs }),
      (failure: ApiFailure) => setState((before) => ({ data: before.data, error: failure, answers: inputs })),
    );
  async function work(): Promise<void> {
    line.isBusy = true;
    for (let next = line.waiting; next; next = line.waiting) {
      line.waiting = undefined;
      await next();
    }
    line.isBusy = false;
  }
  useLayoutEffect(() => {
    if (!active) return;
    line.waiting = ask;
    if (!line.isBusy) void work();
    return () => (line.waiting = undefined);
  }, [active, attempt, ...inputs]);
  return { data, error, reload, isCurrent: answers?.every((input, index) => input === inputs[index]) ?? false };
}

/** How many pages of a list are wanted, and how to ask for one more. Another `list` starts at one again. */
export function usePageCount(list: string): [number, () => void] {
  const [wanted, setWanted] = useState({ list, pages: 1 });
  const pages = wanted.list === list ? wanted.pages : 1;
  return [pages, () => setWanted({ list, pages: pages + 1 })];
}

export interface Task {
  busy: boolean;
  error?: Error;
  /** Does nothing while an earlier run is busy. */
  run(work: () => Promise<unknown>): void;
}

/** The state of a change that the user asked for. */
export function useTask(): Task {
  const [state, setState] = useState<Omit<Task, 'run'>>({ busy: false });
  function run(work: () => Promise<unknown>): void {
    if (state.busy) return;
    setState({ busy: true });
    work().then(
      () => setState({ busy: false }),
      (error: Error) => setState({ busy: false, error }),
    );
  }
  return { ...state, run };
}
