import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import type { ApiFailure } from '../../panel/tab-props';

export interface Remote<T> {
  /** The latest answer, kept while a newer one loads or after that has failed. */
  data?: T;
  failure?: ApiFailure;
  /** Whether the answer or failure is for the present `inputs`. */
  current: boolean;
}

/**
 * Loads again whenever `inputs` change, while `active`. One request runs at a time, so a burst of changes costs two
 * requests, and answers cannot overtake each other.
 */
export function useRemote<T>(load: () => Promise<T>, inputs: unknown[], active = true): Remote<T> {
  const wanted = JSON.stringify(inputs);
  const [answer, setAnswer] = useState<{ key?: string; data?: T; failure?: ApiFailure }>({});
  const loading = useRef(false);
  useLayoutEffect(() => {
    if (!active || loading.current || answer.key === wanted) return;
    loading.current = true;
    void load()
      .then(
        (data) => ({ data }),
        (failure: ApiFailure) => ({ data: answer.data, failure }),
      )
      .then((outcome) => {
        loading.current = false;
        setAnswer({ key: wanted, ...outcome });
      });
  }, [wanted, active, answer]);
  return { data: answer.data, failure: answer.failure, current: answer.key === wanted };
}
