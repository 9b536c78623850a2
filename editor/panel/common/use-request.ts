import { useEffect, useReducer, useRef, useState } from 'preact/hooks';
import type { ApiFailure } from '../tab-props';

export interface Loaded<T> {
  /** The last answer. It stays while a newer one loads, so that nothing on screen jumps. */
  data?: T;
  error?: ApiFailure;
  reload(): void;
}

/** Loads while `active`, and again when an input has changed. An answer never replaces a later request's. */
export function useRequest<T>(load: () => Promise<T>, active: boolean, inputs: unknown[]): Loaded<T> {
  const [state, setState] = useState<Omit<Loaded<T>, 'reload'>>({});
  const [attempt, reload] = useReducer<number, void>((count) => count + 1, 0);
  const order = useRef({ asked: 0, shown: 0 }).current;
  useEffect(() => {
    if (!active) return;
    const place = ++order.asked;
    function show(update: Parameters<typeof setState>[0]): void {
      if (place < order.shown) return;
      order.shown = place;
      setState(update);
    }
    load().then(
      (data) => show({ data }),
      (error: ApiFailure) => show(({ data }) => ({ data, error })),
    );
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
