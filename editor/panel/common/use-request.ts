import { useEffect, useReducer, useRef, useState } from 'preact/hooks';
import type { ApiFailure } from '../tab-props';

export interface Loaded<T> {
  /** The last answer. It stays while a newer one loads, so that nothing on screen jumps. */
  data?: T;
  error?: ApiFailure;
  reload(): void;
}

/**
 * Loads while `active`, and again when an input has changed. One request runs at a time, and changes that come
 * meanwhile make one more, so a busy agent or fast typing cannot pile requests up before a slow database.
 */
export function useRequest<T>(load: () => Promise<T>, active: boolean, inputs: unknown[]): Loaded<T> {
  const [state, setState] = useState<Omit<Loaded<T>, 'reload'>>({});
  const [attempt, reload] = useReducer<number, void>((count) => count + 1, 0);
  const line = useRef<{ isBusy: boolean; waiting?: () => Promise<T> }>({ isBusy: false }).current;
  async function work(): Promise<void> {
    line.isBusy = true;
    for (let next = line.waiting; next; next = line.waiting) {
      line.waiting = undefined;
      await next().then(
        (data) => setState({ data }),
        (error: ApiFailure) => setState(({ data }) => ({ data, error })),
      );
    }
    line.isBusy = false;
  }
  useEffect(() => {
    if (!active) return;
    line.waiting = load;
    if (!line.isBusy) void work();
    return () => (line.waiting = undefined);
  }, [active, attempt, ...inputs]);
  return { ...state, reload };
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
